// Package controllers holds what the recorder, the relay and the audit all need to know of controller rules.
package controllers

import (
	"encoding/json"
	"slices"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

const (
	// PolicyHolder is the MutatingWebhookConfiguration on which the recorder publishes its policy.
	PolicyHolder = "zzzz-hooktrail-record"
	// PolicyAnnotation holds that policy, as JSON.
	PolicyAnnotation = "hooktrail.admission.kubernetes.io/policy"

	// AdmissionGroup is the API group for which no webhook is called.
	AdmissionGroup = "admissionregistration.k8s.io"
)

// Rule is the part of a recorder's rule that others read.
type Rule struct {
	Name          string   `json:"name"`
	Users         []string `json:"users"`
	FieldManagers []string `json:"fieldManagers"`
	Kinds         []string `json:"kinds"`
	Paths         []string `json:"paths"`
}

// Published returns the rules in the value of [PolicyAnnotation], or none if that cannot be read.
func Published(annotation string) []Rule {
	var policy struct {
		Controllers []Rule `json:"controllers"`
	}
	if json.Unmarshal([]byte(annotation), &policy) != nil {
		return nil
	}
	return policy.Controllers
}

// caInjectors leaves out those that write as "manager", "webhook" or "controller", as a great many programs do.
var caInjectors = []string{
	"cainjector", "cert-manager-cainjector", "elastic-operator", "external-secrets", "gatekeeper", "keda",
	"kube-webhook-certgen", "kyverno", "MetalLB", "pilot-discovery", "service-ca-operator", "vault-k8s",
}

// ForReleases returns the rules for the objects of Helm releases that need no recorder. A chart often declares a
// placeholder for a controller to replace.
func ForReleases() []Rule {
	return []Rule{
		{Name: "kubernetes", Paths: []string{"**"}, FieldManagers: []string{
			"cloud-controller-manager", "clusterrole-aggregation-controller", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet",
		}},
		{Name: "autoscalers", Paths: []string{"spec.replicas"}, FieldManagers: []string{"cluster-proportional-autoscaler", "keda*"}},
		{Name: "ca-injectors", Paths: []string{"**.caBundle"}, FieldManagers: caInjectors},
		// These tighten a webhook's failure policy once it is ready.
		{Name: "webhook-readiness", Paths: []string{"webhooks[*].failurePolicy"}, FieldManagers: []string{"kube-webhook-certgen", "pilot-discovery"}},
	}
}

// BuiltIn returns the rules for webhook configurations that need no recorder.
func BuiltIn() []Rule {
	return []Rule{
		{Name: "ca-injectors", Paths: []string{"webhooks[*].clientConfig.caBundle"}, FieldManagers: caInjectors},
		{Name: "aks", FieldManagers: []string{"admissionsenforcer"}, Paths: []string{
			"webhooks[*].namespaceSelector.matchExpressions[key=control-plane]",
			"webhooks[*].namespaceSelector.matchExpressions[key=kubernetes.azure.com/managedby]",
		}},
	}
}

// Names reports whether the rule is about a field manager. None is about kubectl or Helm.
func (r Rule) Names(manager string) bool {
	return ownership.MatchesManager(r.FieldManagers, manager) && !ownership.IsHandTool(manager)
}

// CoversPath reports whether one of the rule's paths selects this one. A pattern that cannot be read selects nothing.
func (r Rule) CoversPath(path record.Path) bool {
	return slices.ContainsFunc(r.Paths, func(text string) bool {
		pattern, err := record.ParsePattern(text)
		return err == nil && pattern.Matches(path)
	})
}

// CoversKind reports whether an object is of one of the kinds, written as Kind or Kind.group. None means all.
func CoversKind(kinds []string, object record.Subject) bool {
	return len(kinds) == 0 || slices.ContainsFunc(kinds, func(pattern string) bool {
		return record.Glob(pattern, object.Kind) || record.Glob(pattern, object.Kind+"."+object.Group())
	})
}

// CoversWebhookConfigurations reports whether the kinds include either kind of webhook configuration.
func CoversWebhookConfigurations(kinds []string) bool {
	return slices.ContainsFunc([]string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}, func(kind string) bool {
		return CoversKind(kinds, record.Subject{APIVersion: AdmissionGroup + "/v1", Kind: kind})
	})
}
