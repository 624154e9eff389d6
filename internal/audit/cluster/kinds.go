package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
)

// Kind is one version of a resource that the cluster serves.
type Kind struct {
	Name       string
	Resource   schema.GroupVersionResource
	Namespaced bool

	aliases   []string
	preferred bool
	writable  bool
}

// APIVersion returns the group and version as objects spell them.
func (k Kind) APIVersion() string { return k.Resource.GroupVersion().String() }

// String returns "resource.group".
func (k Kind) String() string { return k.Resource.GroupResource().String() }

func (c *Client) discover() error {
	groups, lists, err := c.Discovery.ServerGroupsAndResources()
	if partial, isPartial := errors.AsType[*discovery.ErrGroupDiscoveryFailed](err); isPartial {
		for version, cause := range partial.Groups {
			c.unavailable = append(c.unavailable, Gap{What: version.String(), Reason: "unavailable: " + cause.Error()})
		}
		slices.SortFunc(c.unavailable, func(a, b Gap) int { return cmp.Compare(a.What, b.What) })
	} else if err != nil {
		return err
	}
	resources := map[string][]metav1.APIResource{}
	for _, list := range lists {
		resources[list.GroupVersion] = list.APIResources
	}
	// Groups and versions come in the server's order of preference.
	seen := map[schema.GroupResource]bool{}
	for _, group := range groups {
		for _, version := range group.Versions {
			for _, r := range resources[version.GroupVersion] {
				if strings.Contains(r.Name, "/") {
					continue
				}
				resource := schema.GroupVersionResource{Group: group.Name, Version: version.Version, Resource: r.Name}
				c.kinds = append(c.kinds, Kind{
					Name: r.Kind, Resource: resource, Namespaced: r.Namespaced,
					aliases:   append([]string{r.Name, r.SingularName, strings.ToLower(r.Kind)}, r.ShortNames...),
					preferred: !seen[resource.GroupResource()],
					writable:  slices.Contains(r.Verbs, "list") && slices.Contains(r.Verbs, "patch"),
				})
				seen[resource.GroupResource()] = true
			}
		}
	}
	return nil
}

// KindNamed finds a kind by any name that kubectl takes: cm, Deployment, deployments.apps or deployments.v1.apps.
func (c *Client) KindNamed(name string) (Kind, error) {
	alias, qualifier, _ := strings.Cut(strings.ToLower(name), ".")
	for _, kind := range c.kinds {
		group, version := kind.Resource.Group, kind.Resource.Version
		qualifies := qualifier == "" || qualifier == group || qualifier == version+"."+group
		if alias != "" && qualifies && slices.Contains(kind.aliases, alias) {
			return kind, nil
		}
	}
	return Kind{}, fmt.Errorf("the cluster has no resource type %q", name)
}

// KindOf finds the kind of an object.
func (c *Client) KindOf(apiVersion, name string) (Kind, error) {
	for _, kind := range c.kinds {
		if kind.Name == name && kind.APIVersion() == apiVersion {
			return kind, nil
		}
	}
	return Kind{}, fmt.Errorf("the cluster has no kind %q in version %q", name, apiVersion)
}

// Recordable lists the kinds whose objects can hold a record, sorted by name.
func (c *Client) Recordable() []Kind {
	kinds := slices.DeleteFunc(slices.Clone(c.kinds), func(k Kind) bool {
		// Events are the most numerous objects, and nobody manages them with Terraform.
		isEvent := k.Name == "Event" && (k.Resource.Group == "" || k.Resource.Group == "events.k8s.io")
		return !k.preferred || !k.writable || isEvent
	})
	slices.SortStableFunc(kinds, func(a, b Kind) int { return cmp.Compare(a.Name, b.Name) })
	return kinds
}
