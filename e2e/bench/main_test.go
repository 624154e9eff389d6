//go:build linux

package main

import (
	"math"
	"os"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	serveFloorIfAsked()
	os.Exit(m.Run())
}

// The comparisons that only read Go benchmarks are left out, since they would link two more test programs.
func TestSmallRunMeasuresEachRow(t *testing.T) {
	var rows []row
	names, wantRows := []string{"writes", "typed", "manifests"}, 11
	// Each of these starts a cluster, and they share most of their code with those above.
	if os.Getenv("HOOKTRAIL_ALL_SCENARIOS") != "" {
		names, wantRows = append(names, "load", "one-provider", "applies", "first-plans", "growth", "helm", "package", "aliases"), 26
	}
	if err := run(t.Context(), names, small, func(r row) { rows = append(rows, r) }); err != nil {
		t.Fatal(err)
	}
	if len(rows) != wantRows {
		t.Errorf("got %d rows, want %d: %v", len(rows), wantRows, rows)
	}
	counts := 0
	for _, r := range rows {
		if math.IsNaN(r.value) || math.IsInf(r.value, 0) {
			t.Errorf("no figure: %s", r)
		}
		if strings.Contains(r.what, "calls") || r.unit == "bytes" {
			if counts++; !r.met() {
				t.Error(r)
			}
		}
	}
	if counts != 4 {
		t.Errorf("got %d rows that load cannot disturb, want 4", counts)
	}
}

func TestArithmetic(t *testing.T) {
	f := parseFigures("goos: linux\nBenchmarkHooks/record/list=700-2 \t 10\t 1500 ns/op\t 7 allocs/op\nBenchmarkAudit/few \t 1\t 2.5 csv-MB\nPASS\n")
	metrics := "calls{name=\"a\"} 2\ncalls{name=\"b\"} 1e+03\ncalls_bucket{name=\"a\"} 9\n"
	for name, pair := range map[string][2]float64{
		"median":                    {median([]float64{9, 1, 5}), 5},
		"p99":                       {quantile([]float64{9, 1, 5}, 0.99), 9},
		"ratio":                     {ratio("", 3, 2, "ms", 1).value, 1.5},
		"a metric, on two cores":    {f.get("record/list=700", "allocs/op"), 7},
		"a metric, on one core":     {f.get("few", "csv-MB"), 2.5},
		"the series of one counter": {sumSeries(metrics, `calls\{`), 1002},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: got %g, want %g", name, pair[0], pair[1])
		}
	}
	for figure, verdict := range map[float64]string{5: "met", 5.1: "MISSED", f.get("absent", "ns/op"): "MISSED"} {
		if line := ratio("", figure, 4, "ms", 1.25).String(); !strings.HasPrefix(line, verdict) {
			t.Errorf("%g to 4: got %q, want %s", figure, line, verdict)
		}
	}
}
