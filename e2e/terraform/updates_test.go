package terraform_test

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	registrationv1 "k8s.io/api/admissionregistration/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

const ingress = `
resource "kubernetes_ingress_v1" "app" {
  metadata {
    name      = "app"
    namespace = var.ns
  }
  spec {
    rule { host = "v${var.v}.example.com" }
  }
}`

// The provider patches a ConfigMap, and replaces an Ingress.
func TestAnUpdateNeedsNoRightThatTheProvidersOwnDoesNot(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap + ingress})
	s.inject("ingress", "ingresses", []string{"metadata", "labels", "injected"}, registrationv1.Create)
	s.apply()
	updater, err := cluster.AddUser("updater")
	assert.NoError(t, err)
	for resource, verbs := range map[string]string{"configmaps": "get,patch", "ingresses": "get,update"} {
		s.kubectl(cluster.Deployer, "create", "role", resource, "--verb="+verbs, "--resource="+resource)
		s.kubectl(cluster.Deployer, "create", "rolebinding", resource, "--role="+resource, "--user=updater")
	}
	s.Env = append(s.Env, "KUBE_CONFIG_PATH="+updater.Kubeconfig)
	s.apply("-var=v=2")
	s.live("configmap/app", ".metadata.labels.injected}{.data.release", "fromHook2")
	s.live("ingress/app", ".metadata.labels.injected}{.spec.rules[0].host", "fromHookv2.example.com")
	s.plan(succeeds, "-var=v=2")
}

func TestANamespaceThatTheRecorderLeavesOut(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: strings.ReplaceAll(configMap+widget, `"app"`, `"excluded"`)})
	s.namespace, s.Env = "kube-system", append(s.Env, "TF_VAR_ns=kube-system")
	s.inject("parameter", "widgets", []string{"spec", "parameters", "release"}, registrationv1.Create)
	s.apply()
	s.live("widget/excluded", ".metadata.annotations}{.spec.parameters.release", "fromHook")
	shows(t, s.plan(succeeds).Stderr, "hid 1 injected field")
	s.plan(hasChanges, "-var=v=2")
}

func TestWriteOnlyDataLeavesNoTraceInState(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: `
resource "kubernetes_secret_v1" "app" {
  metadata {
    name      = "app"
    namespace = var.ns
  }
  data_wo          = merge({ password = "hunter${var.v}" }, var.v == "3" ? { ca = "own" } : {})
  data_wo_revision = tonumber(var.v)
}`})
	s.inject("add", "secrets", []string{"data", "ca"}, registrationv1.Create)
	s.inject("rewrite", "secrets", []string{"data", "password"}, registrationv1.Create)
	s.apply()
	var state struct {
		Resources []struct{ Instances []struct{ Private []byte } }
	}
	assert.NoError(t, json.Unmarshal([]byte(s.read("terraform.tfstate")), &state))
	private := string(state.Resources[0].Instances[0].Private)
	shows(t, private, `"ca":"present"`)
	decoded, _ := base64.StdEncoding.DecodeString("fromHook")
	for _, value := range []string{"hunter1", base64.StdEncoding.EncodeToString([]byte("hunter1")), "fromHook", string(decoded)} {
		if strings.Contains(private, value) || strings.Contains(private, record.Sum(value)) {
			t.Errorf("a guess at %q can be tested against %s", value, private)
		}
	}
	s.apply("-var=v=2")
	s.live("secret/app", ".data", `{"ca":"fromHook","password":"aHVudGVyMg=="}`)
	s.apply("-var=v=3")
	s.live("secret/app", ".data.ca", "b3du")
}
