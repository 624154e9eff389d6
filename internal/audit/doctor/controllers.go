package doctor

import (
	"maps"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// suspect is a field manager whose keys on Terraform's objects are not recorded.
type suspect struct {
	objects int
	example string
}

// suspects are keyed by field manager, because an object does not say which user wrote it.
type suspects map[string]suspect

func (s suspects) add(object cluster.Listed, r record.Record, terraform []string) {
	for _, m := range object.Managers() {
		if ownership.MatchesManager(terraform, m.Name) || ownership.IsHandTool(m.Name) {
			continue
		}
		if path := firstUnrecorded(m, r); path != nil {
			s[m.Name] = suspect{s[m.Name].objects + 1, path.String() + " of " + object.String()}
		}
	}
}

const mayList = "Run doctor as somebody who may list the objects."

func (d *doctor) checkControllers(s survey) {
	d.check = "controllers"
	if s.err != nil {
		d.find(Warning, mayList, "Not checked: %v", s.err)
	}
	if len(s.gaps) > 0 {
		d.find(Warning, "`hooktrail audit` names them all.", "Kinds that could not be listed: %d, such as %s (%s).", len(s.gaps), s.gaps[0].What, s.gaps[0].Reason)
	}
	d.checkRules()
	for _, manager := range slices.Sorted(maps.Keys(s.suspects)) {
		d.find(Warning, "If it is a controller, add its user name to policy.extraControllers in the chart's values; a key is recorded when it next changes. Otherwise this is drift.",
			"Field manager %q has unrecorded keys on %d of Terraform's objects, such as %s.", manager, s.suspects[manager].objects, s.suspects[manager].example)
	}
	d.otherwiseOK("No controller has unrecorded labels or annotations on Terraform's %d objects in %s.", s.managed, d.client.Describe(s.scope))
}

// checkRules finds rules that reach nothing, or far more than a controller.
func (d *doctor) checkRules() {
	if d.Record == nil {
		return
	}
	for _, rule := range controllers.Published(d.Record.Annotations[controllers.PolicyAnnotation]) {
		isAboutWebhooks := slices.ContainsFunc(rule.Paths, func(path string) bool { return strings.HasPrefix(path, "webhooks[") }) ||
			slices.ContainsFunc(rule.Kinds, func(kind string) bool { return strings.Contains(kind, "WebhookConfiguration") })
		if isAboutWebhooks && len(rule.FieldManagers) == 0 {
			d.find(Warning, "Give it fieldManagers and paths.", "Rule %q cannot reach webhook configurations: no webhook is called for them, so their writers' user names are not known.", rule.Name)
		}
		if slices.Contains(rule.Users, "system:serviceaccount:kube-system:*") {
			d.find(Warning, "Name the controllers' accounts instead, as the chart's defaults do.",
				"Rule %q trusts every account in kube-system, where Argo CD and dashboards put people's.", rule.Name)
		}
	}
}

// firstUnrecorded returns a label or annotation of the manager's that would show in a plan, or nil.
func firstUnrecorded(m ownership.Manager, r record.Record) record.Path {
	for _, name := range []string{"labels", "annotations"} {
		for _, key := range ownership.ClaimOf(m).Field("metadata").Field(name).FieldNames() {
			path := record.FieldPath("metadata", name, key)
			if !audit.ProviderFilters(key) && !slices.ContainsFunc(r.Entries, func(e record.Entry) bool { return slices.Equal(e.Path, path) }) {
				return path
			}
		}
	}
	return nil
}
