// Package dayzero_test takes an estate that plain Terraform applied to a clean plan, in a cluster without the recorder.
package dayzero_test

import (
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/e2e/scenario"
)

func TestExistingEstate(t *testing.T) {
	s, err := scenario.LoadParts("testdata/estate.yaml", "testdata/webhooks.yaml", "testdata/steps.yaml")
	if err != nil {
		t.Fatal(err)
	}
	// No controller runs, so any new resourceVersion is Terraform's doing.
	cluster := lab.StartForTest(t, lab.Options{AuditPolicy: lab.WritesAuditPolicy})
	p, err := s.SetUp(t.Context(), cluster, scenario.Setting{Namespace: "estate"})
	if err != nil {
		t.Fatal(err)
	}
	if err := p.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
}
