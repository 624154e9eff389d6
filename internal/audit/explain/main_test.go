package explain

import (
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestMain(m *testing.M) { assert.SeededMain(m, 100) }
