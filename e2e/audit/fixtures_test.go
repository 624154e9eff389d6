package audit_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/audit"
)

type object = map[string]any

var onCreate = []registrationv1.OperationType{registrationv1.Create}

const (
	deployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, labels: {app: app}}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      nodeSelector: {disk: ssd, zone: a}
      containers: [{name: app, image: "nginx:1"}]
`
	configMap = `
apiVersion: v1
kind: ConfigMap
metadata: {name: app, labels: {app: app}}
data: {greeting: hello}
`
	// The values are "hunter2" and "injected-key" in base64.
	secretValue, injectedValue = "aHVudGVyMg==", "aW5qZWN0ZWQta2V5"
	secret                     = `
apiVersion: v1
kind: Secret
metadata: {name: app, annotations: {copy: hunter2}}
data: {password: ` + secretValue + `}
`
	pod = "spec.template.spec."
)

// namespace makes a namespace for one test.
func namespace(t testing.TB, name string) string {
	t.Helper()
	assert.NoError(t, cluster.CreateNamespace(t.Context(), name))
	return name
}

// create writes objects as a typed Terraform resource does.
func create(t testing.TB, namespace string, manifests ...string) {
	t.Helper()
	_, err := cluster.Deployer.KubectlWithInput(t.Context(), "---\n"+strings.Join(manifests, "\n---\n"), "create", "-n", namespace, "--field-manager=HashiCorp", "-f", "-")
	assert.NoError(t, err)
}

// addWebhook registers a configuration named NAMESPACE-NAME until the test ends.
func addWebhook(t testing.TB, hook lab.Webhook, edit func(*unstructured.Unstructured)) {
	t.Helper()
	hook.Name = hook.Namespace + "-" + hook.Name
	if hook.Resources == nil {
		hook.Resources = []string{"configmaps", "secrets", "deployments", "widgets"}
	}
	hook.Edit = func(o *unstructured.Unstructured, _ *admissionv1.AdmissionRequest) error {
		edit(o)
		return nil
	}
	assert.NoError(t, cluster.AddWebhook(t.Context(), hook))
	t.Cleanup(func() { assert.NoError(t, cluster.RemoveWebhook(context.WithoutCancel(t.Context()), hook.Name)) })
}

func set(o *unstructured.Unstructured, value any, path ...string) {
	if err := unstructured.SetNestedField(o.Object, value, path...); err != nil {
		panic(err)
	}
}

func setLabel(key, value string) func(*unstructured.Unstructured) {
	return func(o *unstructured.Unstructured) { set(o, value, "metadata", "labels", key) }
}

// podSpec returns a Deployment's, or an unattached one for another kind.
func podSpec(o *unstructured.Unstructured) object {
	if spec, found, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "template", "spec"); found {
		return spec.(object)
	}
	return object{"containers": []any{}}
}

func container(spec object, name string) object {
	containers := spec["containers"].([]any)
	if i := slices.IndexFunc(containers, func(c any) bool { return c.(object)["name"] == name }); i >= 0 {
		return containers[i].(object)
	}
	return nil
}

// threeWebhooks do what makes attribution hard: the first acts only in the second
// round, the second shifts a list, and the third replaces all of the spec.
func threeWebhooks(t testing.TB, namespace string) {
	t.Helper()
	addWebhook(t, lab.Webhook{Name: "a", Namespace: namespace, Reinvocation: registrationv1.IfNeededReinvocationPolicy}, func(o *unstructured.Unstructured) {
		set(o, time.Now().Format(time.RFC3339Nano), "metadata", "annotations", "example.com/stamp")
		if container(podSpec(o), "proxy") != nil {
			set(o, "on", "spec", "template", "metadata", "labels", "mesh")
		}
	})
	addWebhook(t, lab.Webhook{Name: "a-0", Namespace: namespace}, func(o *unstructured.Unstructured) {
		if spec := podSpec(o); container(spec, "proxy") == nil {
			proxy := object{"name": "proxy", "image": "mirror/proxy:1", "securityContext": object{"privileged": true}}
			spec["containers"] = append([]any{proxy}, spec["containers"].([]any)...)
			spec["volumes"] = []any{object{"name": "sockets", "hostPath": object{"path": "/run"}}}
		}
		if o.GetKind() == "Secret" {
			set(o, injectedValue, "data", "token")
		}
	})
	addWebhook(t, lab.Webhook{Name: "c", Namespace: namespace, CoarsePatch: true}, func(o *unstructured.Unstructured) {
		setLabel("team", "shop")(o)
		if app := container(podSpec(o), "app"); app != nil {
			app["image"] = "mirror/" + strings.TrimPrefix(app["image"].(string), "mirror/")
			unstructured.RemoveNestedField(podSpec(o), "nodeSelector", "zone")
		}
	})
}

// culprits says what threeWebhooks do to the deployment.
func culprits(namespace string) map[string]string {
	by := func(name string) string { return fmt.Sprintf("webhook %s-%s/%[1]s-%[2]s.example.com", namespace, name) }
	return map[string]string{
		`metadata.annotations["example.com/stamp"]`: by("a"),
		"spec.template.metadata.labels.mesh":        by("a"),
		pod + "containers[name=proxy]":              by("a-0"),
		pod + "volumes[name=sockets]":               by("a-0"),
		"metadata.labels.team":                      by("c"),
		pod + "containers[name=app].image":          by("c"),
		pod + "nodeSelector.zone":                   by("c"),
	}
}

func sources(fields []audit.Field) map[string]string {
	sources := map[string]string{}
	for _, f := range fields {
		sources[f.Path] = f.Source()
	}
	return sources
}

// recorded returns the source of each field in an object's record.
func recorded(t testing.TB, args ...string) map[string]string {
	t.Helper()
	return sources(decode[struct{ Fields []audit.Field }](t, hooktrail(t, append([]string{"explain", "-o", "json"}, args...)...)).Fields)
}

// limitedUser may use these verbs on the ConfigMaps of one namespace, and nothing else.
func limitedUser(t testing.TB, namespace string, verbs ...string) *lab.User {
	t.Helper()
	user, err := cluster.AddUser("limited-in-" + namespace)
	assert.NoError(t, err)
	kubectl(t, cluster.Deployer, "create", "role", "limited", "-n", namespace, "--resource=configmaps", "--verb="+strings.Join(verbs, ","))
	kubectl(t, cluster.Deployer, "create", "rolebinding", "limited", "-n", namespace, "--role=limited", "--user="+user.Name)
	assert.NoError(t, lab.WaitFor(t.Context(), "the role to apply", func(ctx context.Context) error {
		review, err := user.Clientset.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx, &authorizationv1.SelfSubjectAccessReview{
			Spec: authorizationv1.SelfSubjectAccessReviewSpec{
				ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: namespace, Resource: "configmaps", Verb: verbs[0]},
			},
		}, metav1.CreateOptions{})
		if err == nil && !review.Status.Allowed {
			return fmt.Errorf("%s is not allowed yet", verbs[0])
		}
		return err
	}))
	return user
}
