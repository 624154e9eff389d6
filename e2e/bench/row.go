package main

import (
	"fmt"
	"math"
	"slices"
)

// row is one figure and the most that it may be.
type row struct {
	what, detail string
	value, limit float64
	unit         string
}

// ratio is the row for a figure that may be limit times its baseline.
func ratio(what string, figure, baseline float64, unit string, limit float64) row {
	return row{what, fmt.Sprintf("%.2f against %.2f %s", figure, baseline, unit), figure / baseline, limit, "x"}
}

func (r row) met() bool { return r.value <= r.limit }

func (r row) String() string {
	verdict := "MISSED"
	if r.met() {
		verdict = "met"
	}
	return fmt.Sprintf("%-6s  %-54s %8.2f %-6s at most %-5g %s", verdict, r.what, r.value, r.unit, r.limit, r.detail)
}

// quantile returns the smallest sample that the given share of all samples do not exceed.
func quantile(samples []float64, share float64) float64 {
	return slices.Sorted(slices.Values(samples))[int(math.Ceil(share*float64(len(samples))))-1]
}

func median(samples []float64) float64 { return quantile(samples, 0.5) }
