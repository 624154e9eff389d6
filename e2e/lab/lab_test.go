package lab_test

import (
	"context"
	"os"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

var cluster *lab.Cluster

func TestMain(m *testing.M) {
	options := lab.Options{
		Controllers:             []string{"serviceaccount"},
		MutatingAdmissionPolicy: true,
		AuditPolicy:             "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Request, namespaces: [hooked]}]",
	}
	os.Exit(lab.Main(m, options, func(_ context.Context, c *lab.Cluster) error {
		cluster = c
		return nil
	}))
}

func TestWebhookActsInItsNamespaceFromAddToRemove(t *testing.T) {
	ctx := t.Context()
	if err := cluster.CreateNamespace(ctx, "hooked"); err != nil {
		t.Fatal(err)
	}
	injected := func(namespace string) string {
		t.Helper()
		object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "app-"}, Data: map[string]string{"own": "1"}}
		created, err := cluster.Person.Clientset.CoreV1().ConfigMaps(namespace).Create(ctx, object, metav1.CreateOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return created.Data["writer"]
	}
	err := cluster.AddWebhook(ctx, lab.Webhook{
		Name: "writer", Namespace: "hooked", Resources: []string{"configmaps"},
		Edit: func(object *unstructured.Unstructured, request *admissionv1.AdmissionRequest) error {
			return unstructured.SetNestedField(object.Object, request.UserInfo.Username, "data", "writer")
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := injected("hooked"); got != cluster.Person.Name {
		t.Errorf("the webhook injected %q, want %q", got, cluster.Person.Name)
	}
	if got := injected("default"); got != "" {
		t.Errorf("the webhook injected %q outside its namespace", got)
	}
	if err := cluster.RemoveWebhook(ctx, "writer"); err != nil {
		t.Fatal(err)
	}
	if got := injected("hooked"); got != "" {
		t.Errorf("the removed webhook injected %q", got)
	}
	if log, err := os.ReadFile(cluster.AuditLog()); err != nil || !strings.Contains(string(log), "/data/writer") {
		t.Errorf("the audit log lacks the minimal patch (error: %v):\n%s", err, log)
	}
}

func TestAddedUserHasNoRights(t *testing.T) {
	user, err := cluster.AddUser("visitor")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := user.Clientset.CoreV1().Secrets("").List(t.Context(), metav1.ListOptions{}); !apierrors.IsForbidden(err) {
		t.Errorf("listing Secrets gave %v, want Forbidden", err)
	}
}

func TestOptionalAPIsAreServed(t *testing.T) {
	if _, err := cluster.Deployer.Kubectl(t.Context(), "get", "widgets,mutatingadmissionpolicies"); err != nil {
		t.Error(err)
	}
}

func TestWorkspaceUsesTheChosenProgramAndProvider(t *testing.T) {
	workspace, err := cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{
		CLI: lab.OpenTofu, Provider: lab.Provider2, Config: `data "kubernetes_all_namespaces" "all" {}
			output "names" { value = data.kubernetes_all_namespaces.all.namespaces }`,
	})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := workspace.Plain(t.Context(), "plan", "-detailed-exitcode")
	if err != nil || plan.ExitCode != 2 || !strings.Contains(plan.Stdout, `"kube-system"`) {
		t.Errorf("the plan should list the namespaces and exit with 2, got %d (error: %v):\n%s", plan.ExitCode, err, plan.Output)
	}
	version, err := workspace.Plain(t.Context(), "version")
	if err != nil || !strings.Contains(version.Stdout, "registry.opentofu.org/hashicorp/kubernetes v2.") {
		t.Errorf("want provider 2.x under OpenTofu (error: %v):\n%s", err, version.Output)
	}
}
