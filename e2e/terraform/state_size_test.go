package terraform_test

import (
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

const (
	smallTypedDeployment = `
resource "kubernetes_deployment_v1" "app" {
  wait_for_rollout = false
  metadata {
    name      = "app"
    namespace = var.ns
  }
  spec {
    replicas = var.v
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "app"
          image = "nginx:1.29"
        }
      }
    }
  }
}
`
	smallManifestDeployment = `
resource "kubernetes_manifest" "app" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "app", namespace = var.ns }
    spec = {
      replicas = tonumber(var.v)
      selector = { matchLabels = { app = "web" } }
      template = {
        metadata = { labels = { app = "web" } }
        spec     = { containers = [{ name = "app", image = "nginx:1.29" }] }
      }
    }
  }
}
`
)

// The plain state is taken before the sidecar's webhook exists, which is when it is smallest.
func TestStateStaysWithinTwiceItsPlainSize(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]string{"typed": smallTypedDeployment, "manifest": smallManifestDeployment} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, lab.WorkspaceOptions{Config: config})
			s.expect(s.Plain, succeeds, "apply", "-auto-approve")
			plain := len(s.read("terraform.tfstate"))
			s.expect(s.Plain, succeeds, "destroy", "-auto-approve")

			assert.NoError(t, s.cluster.AddWebhook(t.Context(), lab.Webhook{
				Name: s.namespace + "-mesh", Namespace: s.namespace, Resources: []string{"deployments"}, Edit: joinMesh,
			}))
			for _, version := range []string{"1", "2", "3"} {
				s.apply("-var=v=" + version)
				s.live("deployment/app", ".spec.template.spec.containers[*].name", "app proxy")
				wrapped := len(s.read("terraform.tfstate"))
				t.Logf("apply %s: the state has %d bytes, and the plain one had %d", version, wrapped, plain)
				if wrapped > 2*plain {
					t.Errorf("after apply %s, the state is more than twice its plain size", version)
				}
			}
		})
	}
}

// joinMesh gives a Deployment what a service mesh would: a sidecar, an init container, a volume, a label and an annotation.
func joinMesh(object *unstructured.Unstructured, _ *admissionv1.AdmissionRequest) error {
	var deployment appsv1.Deployment
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment); err != nil {
		return err
	}
	pod := &deployment.Spec.Template
	if len(pod.Spec.Containers) > 1 {
		return nil
	}
	proxy := corev1.Container{
		Name: "proxy", Image: "registry.example.com/mesh/proxy:1.27.3",
		Args:         []string{"proxy", "sidecar", "--domain", "cluster.local", "--log-level=warning"},
		Env:          []corev1.EnvVar{{Name: "MESH_ID", Value: "production"}, {Name: "CA_ADDRESS", Value: "mesh.mesh-system.svc:15012"}},
		Ports:        []corev1.ContainerPort{{Name: "metrics", ContainerPort: 15090}},
		Resources:    corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")}},
		VolumeMounts: []corev1.VolumeMount{{Name: "certificates", MountPath: "/etc/certificates"}},
	}
	pod.Spec.Containers = append(pod.Spec.Containers, proxy)
	pod.Spec.InitContainers = []corev1.Container{{Name: "redirect", Image: proxy.Image, Args: []string{"iptables", "-p", "15001"}}}
	pod.Spec.Volumes = []corev1.Volume{{Name: "certificates", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	metav1.SetMetaDataLabel(&pod.ObjectMeta, "mesh.example.com/tls", "strict")
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "mesh.example.com/status", "injected")
	var err error
	object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(&deployment)
	return err
}
