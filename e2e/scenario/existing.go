package scenario

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

func (p *Play) createObjects(ctx context.Context) error {
	if !p.scenario.CreatesNamespace {
		if err := p.cluster.CreateNamespace(ctx, p.namespace); err != nil {
			return err
		}
	}
	for _, object := range p.scenario.Existing {
		if err := p.createObject(ctx, unstructured.Unstructured{Object: object}); err != nil {
			return err
		}
	}
	return nil
}

func (p *Play) createObject(ctx context.Context, object unstructured.Unstructured) error {
	document, err := json.Marshal(object.Object)
	if err != nil {
		return err
	}
	manifest, person := p.expand(string(document)), p.cluster.Person
	if object.GetKind() != "CustomResourceDefinition" {
		_, err := person.KubectlWithInput(ctx, manifest, "-n", p.namespace, "create", "-f", "-")
		return err
	}
	// Another play of the same scenario may have defined it already.
	if _, err := person.KubectlWithInput(ctx, manifest, "apply", "--server-side", "-f", "-"); err != nil {
		return err
	}
	resource := p.expand(object.GetName())
	return lab.WaitFor(ctx, resource+" to be served", func(ctx context.Context) error {
		_, err := person.Kubectl(ctx, "get", resource)
		return err
	})
}
