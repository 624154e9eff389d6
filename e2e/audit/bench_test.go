package audit_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

var fewObjects = flag.Int("objects", 2000, "how many objects BenchmarkAudit starts with")

// BenchmarkAudit measures `audit -A` over recorded ConfigMaps, and then over ten times as many. `make bench` runs it.
func BenchmarkAudit(b *testing.B) {
	measure := func(b *testing.B) {
		var times []time.Duration
		for b.Loop() {
			start := time.Now()
			assert.NoError(b, call{}.command(b, "audit", "-A", "-o", "json").Run())
			times = append(times, time.Since(start))
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "audit-ms")
		reportMemory(b)
	}
	withoutRecorder(b, func() { createRecorded(b, namespace(b, "few"), 0, *fewObjects) })
	b.Run("few", measure)
	withoutRecorder(b, func() { createRecorded(b, namespace(b, "many"), *fewObjects, *fewObjects*10) })
	b.Run("many", measure)
}

func reportMemory(b *testing.B) {
	for mode, flags := range map[string][]string{
		"csv": {"-o=csv"}, "json": {"-o=json"}, "values": {"-o=json", "--values"},
		// These send dry runs for each object, and --qps is raised so that they take minutes at most.
		"stale": {"-o=json", "--stale", "--qps=1000"}, "trace": {"-o=json", "--trace", "--qps=1000"},
	} {
		cmd := call{}.command(b, append([]string{"audit", "-A"}, flags...)...)
		peak, err := lab.PeakMemory(cmd)
		// No webhook makes the fields, so they are stale.
		if mode != "stale" {
			assert.NoError(b, err)
		} else if status := cmd.ProcessState.ExitCode(); status != 2 {
			b.Fatalf("--stale ended with %d", status)
		}
		b.ReportMetric(peak, mode+"-MB")
	}
}
