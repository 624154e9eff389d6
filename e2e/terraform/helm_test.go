package terraform_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
)

const releases = `
resource "helm_release" "app" {
  for_each  = toset(["a", "b"])
  name      = each.key
  namespace = var.ns
  chart     = "./chart"
}
`

var chart = map[string]string{
	"chart/Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}",
	"chart/templates/all.yaml": `
apiVersion: v1
kind: ConfigMap
metadata: {name: "{{ .Release.Name }}"}
data: {mode: safe}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: "{{ .Release.Name }}"}
`,
}

func TestASummaryHasTheDriftOfReleases(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: releases, Files: chart})
	s.apply()
	s.kubectl(cluster.Person, "label", "configmap/b", "debug=on")
	s.kubectl(cluster.Person, "delete", "serviceaccount/b")
	s.kubectl(cluster.Pipeline, "label", "configmap/b", "ready=yes", "--field-manager=operator")

	plan := s.expect(s.Hooktrail, succeeds, "run", "--explain", "--summary=summary.json", "--", s.Program, "plan", "-detailed-exitcode")
	shows(t, plan.Stderr, `ConfigMap \S+/b: metadata.labels.ready: added by a controller`)
	var got summary.Summary
	assert.NoError(t, json.Unmarshal([]byte(s.read("summary.json")), &got))
	var lines []string
	for _, r := range got.Resources {
		for _, d := range r.Drift {
			lines = append(lines, r.Address+" "+r.Object.Kind+" "+d.String())
		}
	}
	assert.Equal(t, "drift", strings.Join(lines, "\n"), `helm_release.app["b"] ConfigMap metadata.labels.debug: set by "kubectl-label"
helm_release.app["b"] ServiceAccount (object): removed`)
}

func TestObjectsThatTheUserMayNotReadAreUnchecked(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: releases, Files: chart})
	s.apply()
	user, err := cluster.AddUser("helm-lister")
	assert.NoError(t, err)
	s.kubectl(cluster.Person, "create", "role", "lister", "--verb=list,get", "--resource=secrets,configmaps")
	s.kubectl(cluster.Person, "create", "rolebinding", "lister", "--role=lister", "--user=helm-lister")
	s.kubectl(cluster.Person, "label", "configmap/a", "debug=on")

	plan := s.expect(s.As(user).Wrapped, succeeds, "plan", "-detailed-exitcode")
	shows(t, plan.Output, `release \S+/a are unchecked.*ServiceAccount \S+/a: .*forbidden`)
	shows(t, plan.Output, `metadata.labels.debug`)
}

func TestAnOldHelmProviderIsNamedOnce(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: releases, Files: chart, Provider: lab.Provider2, Env: []string{"HOOKTRAIL_HEAL=1"}})
	s.apply()
	s.kubectl(cluster.Person, "label", "configmap/a", "debug=on")
	plan := s.plan(succeeds)
	shows(t, plan.Output, `does not check this provider's releases.*older\s+than\s+3.1`)
	assert.Equal(t, "warnings", strings.Count(plan.Output, "warning")+strings.Count(plan.Output, "Warning"), 1)
}

// The provider block names a user who may not read the objects, and the environment one who may.
func TestReleasesAreCheckedAsTheProvidersUser(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: releases, Files: chart})
	s.apply()
	user, err := cluster.AddUser("helm-block-user")
	assert.NoError(t, err)
	s.kubectl(cluster.Person, "create", "role", "lister", "--verb=list", "--resource=secrets")
	s.kubectl(cluster.Person, "create", "rolebinding", "lister", "--role=lister", "--user=helm-block-user")
	assert.NoError(t, s.WriteFile("provider.tf", `provider "helm" { kubernetes = { config_path = "`+user.Kubeconfig+`" } }`))
	shows(t, s.plan(succeeds).Output, `unchecked.*User "helm-block-user"`)

	// This provider, unlike the Kubernetes one, lets that variable overrule its block.
	plan := s.expect(s.As(cluster.Deployer, "KUBE_CONFIG_PATHS="+cluster.Deployer.Kubeconfig).Wrapped, succeeds, "plan", "-detailed-exitcode")
	assert.Equal(t, "warnings", strings.Count(plan.Output, "Warning"), 0)
}
