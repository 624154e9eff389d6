package webhook

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// outcome is how a call ended.
type outcome string

const (
	outcomeSealed  outcome = "sealed"
	outcomeSkipped outcome = "skipped"

	outcomeRecorded  outcome = "recorded"
	outcomeUnchanged outcome = "unchanged"
	outcomeWithheld  outcome = "withheld"
	outcomeObserved  outcome = "observed"

	outcomeReinvoked outcome = "reinvoked"

	outcomeMalformed  outcome = "malformed"
	outcomeTooLarge   outcome = "too_large"
	outcomeOverloaded outcome = "overloaded"
	outcomeError      outcome = "error"
)

const (
	problemCutShort = "cut_short"
	problemRefused  = "adoption_refused"
	problemDamaged  = "damaged"
)

// metrics take their label values from constants alone, never from a request.
type metrics struct {
	requests          *prometheus.CounterVec
	duration          *prometheus.HistogramVec
	entries           *prometheus.CounterVec
	lostSnapshots     *prometheus.CounterVec
	recordProblems    *prometheus.CounterVec
	certificateExpiry prometheus.Gauge
}

func newMetrics(registry prometheus.Registerer) *metrics {
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		requests: counter("hooktrail_requests_total", "Admission calls, by hook and outcome.", "hook", "outcome"),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "hooktrail_request_duration_seconds", Help: "Time taken to answer an admission call.",
			Buckets: []float64{.00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5},
		}, []string{"hook"}),
		entries:        counter("hooktrail_entries_total", "Changes that writes brought, stored or not.", "op", "source", "evidence"),
		lostSnapshots:  counter("hooktrail_snapshots_lost_total", "Calls of the record hook without a usable snapshot.", "reason"),
		recordProblems: counter("hooktrail_record_problems_total", "Records cut short or found damaged, and adoptions refused.", "problem"),
		certificateExpiry: factory.NewGauge(prometheus.GaugeOpts{
			Name: "hooktrail_certificate_expiry_timestamp_seconds", Help: "When the serving certificate expires.",
		}),
	}
	// A series that starts above zero shows no increase, so those that alerts watch exist from the start.
	for _, hook := range []string{snapshotName, recordName} {
		for _, failure := range []outcome{outcomeMalformed, outcomeTooLarge, outcomeOverloaded, outcomeError} {
			m.requests.WithLabelValues(hook, string(failure))
		}
	}
	for _, reason := range []error{errAbsent, errUnreadable, errExpired} {
		m.lostSnapshots.WithLabelValues(reason.Error())
	}
	for _, problem := range []string{problemCutShort, problemRefused, problemDamaged} {
		m.recordProblems.WithLabelValues(problem)
	}
	return m
}
