// Package seeded makes a package's property tests repeatable. It is for tests alone.
package seeded

import (
	"flag"
	"os"
	"strconv"
	"testing"
)

// Main is the body of a TestMain. It fixes the seed; pass -rapid.seed and -rapid.checks to search further.
func Main(m *testing.M, checks int) {
	for name, value := range map[string]string{
		"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true", "rapid.shrinktime": "3s",
	} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
