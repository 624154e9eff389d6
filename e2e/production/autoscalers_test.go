//go:build linux

package production

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestOneValueHidesWhatAnAutoscalerSets(t *testing.T) {
	install(t, patient, "--set=policy.autoscalers=true")
	namespace, deployments := namespaceWith(t, "autoscaled", inject), schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
	labels := fields{"app": "app"}
	terraform(t, namespace, deployments).create(t, newObject("apps/v1", "Deployment", "app", fields{"spec": fields{
		"replicas": int64(1), "selector": fields{"matchLabels": labels},
		"template": fields{"metadata": fields{"labels": labels}, "spec": fields{"containers": []any{fields{"name": "app", "image": "app"}}}},
	}}))
	controller := newWriter(t, cluster.Controller, "kube-controller-manager", namespace, deployments)
	scale := func(by *writer, replicas int) *object {
		by.edit(t, "app", fields{"spec": fields{"replicas": replicas}}, "scale")
		return controller.edit(t, "app", fields{"status": fields{"replicas": replicas}}, "status")
	}
	assert.Equal(t, "after the autoscaler", entriesOf(scale(controller, 7)), "changed spec.replicas")
	assert.Equal(t, "after a person", entriesOf(scale(person(t, namespace, deployments), 0)), "")
}
