package audit_test

import (
	"errors"
	"flag"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

var fewObjects = flag.Int("objects", 2000, "how many objects BenchmarkAudit starts with")

// BenchmarkAudit compares `audit -A` with kubectl over 2,000 recorded ConfigMaps, the two
// taking turns, and then with itself over ten times as many. Run it alone, with -run '^$' -benchtime 15x.
func BenchmarkAudit(b *testing.B) {
	program, err := lab.Tool("kubectl")
	assert.NoError(b, err)
	audit := func() *exec.Cmd { return call{}.command(b, "audit", "-A", "-o", "json") }
	get := func() *exec.Cmd {
		cmd := exec.CommandContext(b.Context(), program, "get", "configmaps", "-A", "-o", "json")
		cmd.Env = cluster.Deployer.Environ()
		return cmd
	}
	withoutRecorder(b, func() {
		var few time.Duration
		createRecorded(b, namespace(b, "few"), 0, *fewObjects)
		b.Run("few", func(b *testing.B) {
			times := medians(b, audit, get)
			few = times[0]
			b.ReportMetric(times[0].Seconds()*1000, "audit-ms")
			b.ReportMetric(times[1].Seconds()*1000, "kubectl-ms")
			b.ReportMetric(times[0].Seconds()/times[1].Seconds(), "x-kubectl")
			reportMemory(b)
		})
		createRecorded(b, namespace(b, "many"), *fewObjects, *fewObjects*10)
		b.Run("many", func(b *testing.B) {
			many := medians(b, audit)[0]
			b.ReportMetric(many.Seconds()*1000, "audit-ms")
			b.ReportMetric(many.Seconds()/few.Seconds(), "x-few")
			reportMemory(b)
		})
	})
}

func reportMemory(b *testing.B) {
	peak, err := lab.PeakMemory(call{}.command(b, "audit", "-A", "-o", "json", "--values"))
	assert.NoError(b, err)
	b.ReportMetric(peak, "values-MB")
	// Each object takes two dry runs, and --qps is raised so that they take minutes at most.
	start := time.Now()
	peak, err = lab.PeakMemory(call{}.command(b, "audit", "-A", "-o", "json", "--stale", "--qps=1000"))
	if exit, isExit := errors.AsType[*exec.ExitError](err); !isExit || exit.ExitCode() != 2 {
		b.Fatalf("no webhook makes the fields, but --stale ended with %v", err)
	}
	b.ReportMetric(peak, "stale-MB")
	b.ReportMetric(time.Since(start).Seconds(), "stale-s")
	for _, format := range []string{"csv", "json"} {
		peak, err := lab.PeakMemory(call{}.command(b, "audit", "-A", "-o", format))
		assert.NoError(b, err)
		b.ReportMetric(peak, format+"-MB")
	}
}

// medians times whole commands in turns.
func medians(b *testing.B, commands ...func() *exec.Cmd) []time.Duration {
	times := make([][]time.Duration, len(commands))
	for b.Loop() {
		for i, command := range commands {
			start := time.Now()
			assert.NoError(b, command().Run())
			times[i] = append(times[i], time.Since(start))
		}
	}
	medians := make([]time.Duration, len(commands))
	for i := range times {
		medians[i] = slices.Sorted(slices.Values(times[i]))[len(times[i])/2]
	}
	return medians
}
