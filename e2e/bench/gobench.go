package main

import (
	"context"
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// figures holds the metrics of Go benchmarks by "SUBBENCHMARK UNIT".
type figures map[string]float64

// get returns NaN for a metric that was not reported, which meets no target.
func (f figures) get(name, unit string) float64 {
	if value, reported := f[name+" "+unit]; reported {
		return value
	}
	return math.NaN()
}

var benchmarkLine = regexp.MustCompile(`(?m)^Benchmark\w+/(\S+?)(?:-\d+)?\s+\d+\s+(.*)$`)

func parseFigures(output string) figures {
	f := figures{}
	for _, match := range benchmarkLine.FindAllStringSubmatch(output, -1) {
		for words := strings.Fields(match[2]); len(words) >= 2; words = words[2:] {
			if value, err := strconv.ParseFloat(words[0], 64); err == nil {
				f[match[1]+" "+words[1]] = value
			}
		}
	}
	return f
}

func goBenchmark(ctx context.Context, pkg, name, benchtime string, flags ...string) (_ figures, err error) {
	cmd := exec.CommandContext(ctx, "go", append([]string{"test", pkg, "-vet=off", "-run=^$", "-bench=" + name, "-benchtime=" + benchtime}, flags...)...)
	if cmd.Dir, err = lab.Checkout(); err != nil {
		return nil, err
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return parseFigures(string(output)), nil
}

// linearSlack is how much faster than its input a cost may grow and still count as linear.
const linearSlack = 1.5

func compareHandlers(ctx context.Context, s sizes, report func(row)) error {
	f, err := goBenchmark(ctx, "./webhook", "BenchmarkHooks", s.handlerTime)
	if err != nil {
		return err
	}
	calls := []string{"snapshot/create", "snapshot/update", "record/create", "record/update"}
	for _, call := range calls {
		name := call + "/10KB"
		report(row{
			what: "handler " + name, value: f.get(name, "ns/op") / 1e6, limit: 1, unit: "ms",
			detail: fmt.Sprintf("%.0f allocations, %.0f KB", f.get(name, "allocs/op"), f.get(name, "B/op")/1000),
		})
	}
	for _, step := range []struct {
		from, to string
		factor   float64
	}{{"10KB", "100KB", 10}, {"10KB", "1MB", 100}, {"list=700", "list=7000", 10}} {
		for _, cost := range []struct{ name, unit string }{{"time", "ns/op"}, {"memory", "B/op"}} {
			var growth []string
			var worst float64
			for _, call := range calls {
				times := f.get(call+"/"+step.to, cost.unit) / f.get(call+"/"+step.from, cost.unit)
				worst, growth = max(worst, times), append(growth, fmt.Sprintf("%s %.1f", call, times))
			}
			what := fmt.Sprintf("handlers, %s to %s, %s", step.from, step.to, cost.name)
			report(row{what, strings.Join(growth, ", "), worst, step.factor * linearSlack, "x"})
		}
	}
	return nil
}

func compareAudits(ctx context.Context, s sizes, report func(row)) error {
	f, err := goBenchmark(ctx, "./e2e/audit", "BenchmarkAudit", s.auditTime, fmt.Sprint("-objects=", s.auditObjects))
	if err != nil {
		return err
	}
	what := fmt.Sprintf("audit -A, %d objects to %d, ", s.auditObjects*10, s.auditObjects)
	report(ratio(what+"time", f.get("many", "audit-ms"), f.get("few", "audit-ms"), "ms", 12))
	for _, format := range []string{"csv", "json", "values", "stale", "trace"} {
		// Memory that a page bounds does not grow; the slack is for the garbage collector's timing.
		report(ratio(what+format+" memory", f.get("many", format+"-MB"), f.get("few", format+"-MB"), "MB", 1.25))
	}
	return nil
}
