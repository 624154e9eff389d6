package suggest

import (
	"flag"
	"testing"
)

// TestMain fixes the seed. Pass -rapid.seed and -rapid.checks to search further.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
