package probes

import (
	"testing"

	"github.com/hooktrail/hooktrail/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m, 100) }
