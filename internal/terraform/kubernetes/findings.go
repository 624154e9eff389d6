package kubernetes

import (
	"strings"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

var evidenceOf = map[injection.Evidence]summary.Evidence{
	injection.InRecord: summary.Record, injection.InMemory: summary.State, injection.ByDryRun: summary.DryRun, injection.ByRule: summary.Rule,
	injection.ByAcceptance: summary.Accepted,
}

// found adds to the run's summary, and lists newly hidden fields where a diagnostic is the only way to.
func (c *call) found(subject record.Subject, findings summary.Resource) {
	findings.ID = summary.ID{Type: c.typeName, Object: subject}
	if proxy, err := c.provider.APIProxy(); err == nil {
		findings.Cluster = proxy.Cluster()
	}
	hidden := c.filter.findings.Add(findings)
	if !c.filter.options.Explain || len(hidden) == 0 {
		return
	}
	var detail strings.Builder
	for _, h := range hidden {
		detail.WriteString("\n  " + h.String())
	}
	c.warn("hooktrail hides injections in "+subject.String(), "HOOKTRAIL_EXPLAIN asks for this list:\n"+detail.String())
}

// hid notes what was kept out of Terraform's sight.
func (c *call) hid(e injection.Explanation, hidden []*jsondiff.Change) {
	c.hidAt(record.SubjectOf(e.Live), e, e.PlacesOf(jsondiff.ByElement(hidden)))
}

func (c *call) hidAt(subject record.Subject, e injection.Explanation, places []injection.Place) {
	if len(places) == 0 {
		return
	}
	var findings summary.Resource
	for _, place := range places {
		source := e.SourceOf(place.Path)
		findings.Hidden = append(findings.Hidden, summary.Hidden{
			Path: place.Path.String(), Op: place.Op, By: source.By, User: source.User, Evidence: evidenceOf[source.Evidence],
		})
	}
	c.found(subject, findings)
}

// hid is [call.hid] for a plan, whose apply must find those injections unchanged.
func (p *planning) hid(e injection.Explanation, hidden []*jsondiff.Change) {
	p.next.Hidden = append(p.next.Hidden, e.PlacesOf(hidden)...)
	p.call.hid(e, hidden)
}

// subject names the object as the cluster does, which knows whether it has a namespace.
func (t *target) subject() record.Subject {
	if t.live != nil {
		return record.SubjectOf(t.live)
	}
	subject := t.object.subject
	subject.Namespace = t.object.ref.Namespace
	return subject
}

func (p *planning) foundRevisions(revisions []update.Revision) {
	var findings summary.Resource
	for _, r := range revisions {
		findings.Updates = append(findings.Updates, summary.Update{Path: r.Path.String(), Op: r.Op})
	}
	p.found(p.subject(), findings)
}

// foundDrift adds to the run's summary, and returns a line for each drift.
func (t *target) foundDrift(drifts []injection.Drift) (lines []string) {
	var findings summary.Resource
	for i, d := range drifts {
		findings.Drift = append(findings.Drift, summary.Drift{Path: d.Path.String(), Managers: append([]string{}, d.Managers...)})
		lines = append(lines, findings.Drift[i].String())
	}
	t.found(t.subject(), findings)
	return lines
}
