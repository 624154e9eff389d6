package recorder

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/record"
)

// Policy says who Terraform is and whose changes are recorded.
type Policy struct {
	// Managers are the field managers under which Terraform writes, and so those whose objects
	// are recorded. A * stands for any text. A kubernetes_manifest's own must be given exactly.
	Managers []string `json:"managers"`
	// Controllers are the writers whose changes are hidden.
	Controllers []Rule `json:"controllers"`
	// Adopters may add entries with `hooktrail adopt`, and so hide any field.
	Adopters Adopters `json:"adopters"`
	// RecordPlainApplies writes records even where that can fail a
	// kubernetes_manifest that is applied without `hooktrail run`.
	RecordPlainApplies bool `json:"recordPlainApplies"`
}

// Rule names a controller and what it may do unnoticed. In users and kinds, *
// stands for any text.
type Rule struct {
	Name  string   `json:"name"`
	Users []string `json:"users,omitempty"`
	// FieldManagers stand in for users on webhook configurations, for which no webhook
	// is called. `hooktrail run` applies such a rule, which needs paths.
	FieldManagers []string `json:"fieldManagers,omitempty"`
	// Kinds are written as Kind or Kind.group. None means all.
	Kinds []string `json:"kinds,omitempty"`
	// Paths are [record.Pattern]s under which any change is hidden. With none,
	// the controller may add and update its own labels, annotations, finalizers,
	// CA bundles and ServiceAccount secrets.
	Paths []string `json:"paths,omitempty"`
	// ScaleManagers are the field managers under which the controller writes to
	// /scale. Such a write cannot carry a record, so it is recorded with the
	// object's next one, when only the manager's name is left of it.
	ScaleManagers []string `json:"scaleManagers,omitempty"`
}

// Adopters lists users and groups by their exact names.
type Adopters struct {
	Users  []string `json:"users,omitempty"`
	Groups []string `json:"groups,omitempty"`
}

// rule is a Rule with its paths parsed.
type rule struct {
	Rule
	paths []record.Pattern
}

func compileRules(policy Policy) ([]rule, error) {
	if len(policy.Managers) == 0 {
		return nil, errors.New("the policy names no field manager of Terraform's")
	}
	rules := make([]rule, len(policy.Controllers))
	for i, r := range policy.Controllers {
		switch rules[i].Rule = r; {
		case len(r.Users)+len(r.FieldManagers) == 0:
			return nil, fmt.Errorf("controller rule %q names no users", r.Name)
		case len(r.FieldManagers) > 0 && (len(r.Paths) == 0 || !controllers.CoversWebhookConfigurations(r.Kinds)):
			return nil, fmt.Errorf("controller rule %q has fieldManagers, which count only on webhook configurations, and under paths", r.Name)
		}
		for _, text := range r.Paths {
			pattern, err := record.ParsePattern(text)
			if err != nil {
				return nil, fmt.Errorf("controller rule %q: %w", r.Name, err)
			}
			rules[i].paths = append(rules[i].paths, pattern)
		}
	}
	return rules, nil
}

func (r rule) names(user string) bool {
	return slices.ContainsFunc(r.Users, func(pattern string) bool { return record.Glob(pattern, user) })
}

func (r rule) coversKind(object record.Subject) bool { return controllers.CoversKind(r.Kinds, object) }

func (r rule) coversPath(path record.Path) bool {
	return slices.ContainsFunc(r.paths, func(pattern record.Pattern) bool { return pattern.Matches(path) })
}

func (a Adopters) include(user string, groups []string) bool {
	return slices.Contains(a.Users, user) ||
		slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(a.Groups, group) })
}
