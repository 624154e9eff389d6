package recorder

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Policy says who Terraform is and whose changes are recorded.
type Policy struct {
	// Managers are the field managers under which Terraform writes.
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
	Users []string `json:"users"`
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

// DefaultPolicy returns the policy that applies when none is configured. Each
// service account is tied to its usual namespace, because anybody who can make
// an account of that name elsewhere could otherwise hide changes.
func DefaultPolicy() Policy {
	const account = "system:serviceaccount:"
	return Policy{
		Managers: []string{"Terraform", "HashiCorp"},
		Controllers: []Rule{
			{Name: "kubernetes", Users: []string{account + "kube-system:*", "system:kube-controller-manager", "system:kube-scheduler"}},
			{Name: "olm", Users: []string{
				account + "olm:olm-operator-serviceaccount",
				account + "openshift-operator-lifecycle-manager:olm-operator-serviceaccount",
			}},
			{Name: "rancher", Users: []string{account + "cattle-system:rancher", account + "cattle-system:cattle"}},
			{Name: "openshift", Users: []string{
				account + "openshift-infra:*",
				account + "openshift-controller-manager:openshift-controller-manager-sa",
				account + "openshift-service-ca:service-ca",
			}},
			{Name: "cert-manager", Users: []string{account + "cert-manager:cert-manager", account + "cert-manager:cert-manager-cainjector"}},
			{Name: "reloader", Users: []string{account + "reloader:reloader", account + "reloader:reloader-reloader", account + "default:reloader-reloader"}},
		},
	}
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
		if len(r.Users) == 0 {
			return nil, fmt.Errorf("controller rule %q names no users", r.Name)
		}
		rules[i].Rule = r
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

func (r rule) coversKind(object record.Subject) bool {
	return len(r.Kinds) == 0 || slices.ContainsFunc(r.Kinds, func(pattern string) bool {
		return record.Glob(pattern, object.Kind) || record.Glob(pattern, object.Kind+"."+object.Group())
	})
}

func (r rule) coversPath(path record.Path) bool {
	return slices.ContainsFunc(r.paths, func(pattern record.Pattern) bool { return pattern.Matches(path) })
}

func (a Adopters) include(user string, groups []string) bool {
	return slices.Contains(a.Users, user) ||
		slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(a.Groups, group) })
}
