package assert

import (
	"flag"
	"os"
	"strconv"
	"testing"
)

// SeededMain is the body of a TestMain. It fixes the seed; pass -rapid.seed and -rapid.checks to search further.
func SeededMain(m *testing.M, checks int) {
	for name, value := range map[string]string{
		"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true", "rapid.shrinktime": "3s",
	} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
