package helm

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

// report is what a refresh has found in a release. It holds no values.
type report struct {
	namespace, name string
	// cluster is that of [summary.ID]. It is empty if the provider cannot be followed, which holds for all of its releases.
	cluster string
	// unchecked says why the release as a whole was not checked.
	unchecked error
	// outsiders is set if somebody else has made the latest revision.
	outsiders *finding
	objects   []objectReport
}

type objectReport struct {
	subject   record.Subject
	findings  []finding
	tolerated []summary.Hidden
	unchecked error
}

// revisionPath is the path of the finding that somebody else has made the latest revision.
const revisionPath = "(revision)"

func (r report) subject() record.Subject {
	return record.Subject{Kind: "Release", Namespace: r.namespace, Name: r.name}
}

func (c *call) inspect(state cty.Value) report {
	r := report{namespace: state.GetAttr("namespace").AsString(), name: state.GetAttr("name").AsString()}
	cluster, err := c.cluster()
	if r.unchecked = err; err != nil {
		return r
	}
	r.cluster = cluster.Cluster()
	latest, err := cluster.load(c.ctx, revisionIn(state))
	if r.unchecked = err; err != nil {
		return r
	}
	var isOutsiders bool
	if isOutsiders, r.unchecked = latest.isOutsiders(c.ctx); isOutsiders {
		r.outsiders = &finding{object: r.subject(), Drift: summary.Drift{Path: revisionPath, Managers: latest.writers()}}
	}
	for _, o := range (checker{release: latest, noDryRuns: c.filter.options.NoDryRuns}).checkAll(c.ctx) {
		r.objects = append(r.objects, objectReport{o.subject(), o.findings, o.tolerated, o.unchecked})
	}
	return r
}

func (r report) healable() listedFindings {
	listed := listedFindings{}
	if r.outsiders != nil {
		listed[r.outsiders.key()] = cty.StringVal(r.outsiders.Cause(strconv.Quote))
	}
	for _, o := range r.objects {
		for _, f := range o.findings {
			if f.obstacle == nil {
				listed[f.key()] = cty.StringVal(f.Cause(strconv.Quote))
			}
		}
	}
	return listed
}

// needUpgrade reports whether only a new revision can heal the findings.
func (l listedFindings) needUpgrade() bool {
	for key := range l {
		if strings.HasSuffix(key, ": "+revisionPath) {
			return true
		}
	}
	return false
}

// warnOf adds a report to the run's summary, and warns of it. Each warning's summary names its
// object, because Terraform shows only one of the warnings that share a summary.
func (c *call) warnOf(r report, heals bool) {
	release := r.namespace + "/" + r.name
	found := func(subject record.Subject, resource summary.Resource) []summary.Hidden {
		resource.ID = summary.ID{Type: releaseType, Object: subject, Cluster: r.cluster, Release: release}
		return c.filter.findings.Add(resource)
	}
	advice := "To have the plan restore it, run `hooktrail run --heal`, or set HOOKTRAIL_HEAL=1."
	if heals {
		advice = "The update of the release restores it."
	}
	if r.unchecked != nil {
		found(r.subject(), summary.Resource{Unfiltered: denial.OneLine(r.unchecked)})
		c.warnOfUnchecked(r)
	}
	if r.outsiders != nil {
		found(r.subject(), summary.Resource{Drift: []summary.Drift{r.outsiders.Drift}})
		c.report(wire.Warning, "Release "+release+" has drifted", fmt.Sprintf(
			"It was upgraded or rolled back outside Terraform: its latest revision was %s. %s That takes a Helm upgrade, which runs the chart's hooks.",
			r.outsiders.Cause(strconv.Quote), advice))
	}
	var unchecked, tolerated []string
	for _, o := range r.objects {
		resource := summary.Resource{Hidden: o.tolerated}
		if o.unchecked != nil {
			resource.Unfiltered = denial.OneLine(o.unchecked)
			unchecked = append(unchecked, o.subject.String()+": "+resource.Unfiltered)
		}
		for _, f := range o.findings {
			resource.Drift = append(resource.Drift, f.Drift)
		}
		for _, h := range found(o.subject, resource) {
			tolerated = append(tolerated, o.subject.String()+": "+h.String())
		}
		c.warnOfDrift(o, release, advice)
	}
	if len(unchecked) > 0 {
		c.report(wire.Warning, "Some objects of release "+release+" are unchecked", "hooktrail cannot tell whether these have drifted:"+summary.List(unchecked))
	}
	if len(tolerated) > 0 && c.filter.options.Explain {
		c.report(wire.Warning, "Others have written to release "+release, "HOOKTRAIL_EXPLAIN asks for this list. None of it counts as drift:\n\n  "+strings.Join(tolerated, "\n  "))
	}
}

func (c *call) warnOfUnchecked(r report) {
	cause := denial.OneLine(r.unchecked)
	if r.cluster != "" {
		c.report(wire.Warning, r.subject().String()+" is unchecked", "hooktrail cannot tell whether it has drifted, because "+cause+".")
	} else if _, isRepeated := c.filter.said.LoadOrStore(cause, true); !isRepeated {
		c.report(wire.Warning, "hooktrail does not check this provider's releases", "Their drift is neither shown nor healed, because "+cause+".")
	}
}

func (c *call) warnOfDrift(o objectReport, release, advice string) {
	var healable, others []string
	for _, f := range o.findings {
		if f.obstacle == nil {
			healable = append(healable, f.String())
		} else {
			others = append(others, f.String()+"; "+denial.OneLine(f.obstacle))
		}
	}
	var paragraphs []string
	if len(healable) > 0 {
		paragraphs = append(paragraphs, "The object was changed outside Helm, and not by admission:"+summary.List(healable), advice)
	}
	if len(others) > 0 {
		paragraphs = append(paragraphs, "hooktrail cannot undo these changes, so undo them by hand:"+summary.List(others))
	}
	if len(paragraphs) > 0 {
		c.report(wire.Warning, o.subject.String()+" of release "+release+" has drifted", strings.Join(paragraphs, "\n\n"))
	}
}
