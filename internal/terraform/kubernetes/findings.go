package kubernetes

import (
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

var evidenceOf = map[update.Basis]summary.Evidence{
	update.InRecord: summary.Record, update.InMemory: summary.State, update.ByDryRun: summary.DryRun, update.ByRule: summary.Rule,
}

// found adds to the run's summary, and lists newly hidden fields where a diagnostic is the only way to.
func (c *call) found(subject record.Subject, findings summary.Resource) {
	findings.ID = summary.ID{Type: c.typeName, Object: subject}
	if l, err := c.provider.Line(); err == nil {
		findings.Cluster = l.Cluster()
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
func (c *call) hid(subject record.Subject, hidden []record.Finding, basisOf func(record.Entry) update.Basis) {
	var findings summary.Resource
	for _, h := range hidden {
		if h.State != record.Unseen {
			findings.Hidden = append(findings.Hidden, summary.Hidden{Path: h.Path.String(), Op: h.Op, By: h.By, User: h.User, Evidence: evidenceOf[basisOf(h.Entry)]})
		}
	}
	c.found(subject, findings)
}

// hid is [call.hid] for a plan.
func (p *planning) hid(hidden []record.Finding) {
	evidence := update.Evidence{Memory: p.resource.Memory}
	if p.live != nil && len(hidden) > 0 {
		evidence = p.resource.Evidence(p.live)
	}
	p.call.hid(p.subject(), hidden, func(e record.Entry) update.Basis {
		if slices.ContainsFunc(p.next.Explained, func(asked record.Entry) bool { return asked.ID() == e.ID() }) {
			return update.ByDryRun
		}
		return evidence.BasisOf(e)
	})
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

func (t *target) foundDrift(drifts []update.Drift) {
	var findings summary.Resource
	for _, d := range drifts {
		findings.Drift = append(findings.Drift, summary.Drift{Path: d.Path.String(), Managers: append([]string{}, d.Managers...)})
	}
	t.found(t.subject(), findings)
}
