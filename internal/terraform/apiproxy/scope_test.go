//go:build !race

package apiproxy_test

import (
	"reflect"
	"testing"

	"k8s.io/client-go/kubernetes"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// The clientset takes a namespace for exactly the namespaced kinds. It is slow to compile for the race detector.
func TestBuiltInKindsHaveTheClientsetsScope(t *testing.T) {
	namespaced := map[reflect.Type]bool{}
	for group := range reflect.TypeFor[kubernetes.Interface]().Methods() {
		for resource := range group.Type.Out(0).Methods() {
			if resource.Type.NumOut() != 1 || resource.Type.Out(0).Kind() != reflect.Interface {
				continue
			}
			if get, has := resource.Type.Out(0).MethodByName("Get"); has {
				namespaced[get.Type.Out(0).Elem()] = resource.Type.NumIn() == 1
			}
		}
	}
	f, compared := newFixture(t), 0
	for kind, goType := range apitypes.Kinds() {
		if want, served := namespaced[goType]; served {
			ref, err := f.Locate(t.Context(), record.Subject{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind})
			assert.NoError(t, err)
			if compared++; (ref.Namespace != "") != want {
				t.Errorf("%v: got namespace %q", kind, ref.Namespace)
			}
		}
	}
	equal(t, compared > 50, true)
}
