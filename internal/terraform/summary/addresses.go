package summary

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/record"
)

// state is the little of Terraform's state file that ties an address to an object. A provider is never told addresses.
type state struct {
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []struct {
			IndexKey   json.RawMessage `json:"index_key"`
			Deposed    string
			Attributes json.RawMessage
		}
	}
}

type metadata struct{ Name, Namespace string }

// blocks is a list of blocks, or the single object that the plugin framework's resources have in its place.
type blocks []metadata

func (b *blocks) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("{")) {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]metadata)(b))
}

// attributes are those of a typed resource, a partial resource, a manifest or a Helm release.
type attributes struct {
	APIVersion string `json:"api_version"`
	Kind       string
	Metadata   blocks
	Object     struct {
		Value struct {
			APIVersion, Kind string
			Metadata         metadata
		}
	}
}

// Instance is a resource instance in state. The object of a typed resource has no kind, which follows from its type.
type Instance struct {
	Address, Type string
	Object        record.Subject
}

// Instances lists those of the Kubernetes provider, and the Helm releases. A state file that cannot be read has none.
func Instances(stateFile []byte) []Instance {
	var st state
	if json.Unmarshal(stateFile, &st) != nil {
		return nil
	}
	var instances []Instance
	for _, r := range st.Resources {
		for _, instance := range r.Instances {
			var a attributes
			isFiltered := strings.HasPrefix(r.Type, "kubernetes_") || r.Type == "helm_release"
			if r.Mode != "managed" || instance.Deposed != "" || !isFiltered || json.Unmarshal(instance.Attributes, &a) != nil {
				continue
			}
			object := a.Object.Value
			if len(a.Metadata) > 0 {
				object.APIVersion, object.Kind, object.Metadata = a.APIVersion, a.Kind, a.Metadata[0]
			}
			instances = append(instances, Instance{
				Address: strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".") + indexOf(instance.IndexKey), Type: r.Type,
				Object: record.Subject{APIVersion: object.APIVersion, Kind: object.Kind, Namespace: object.Metadata.Namespace, Name: object.Metadata.Name},
			})
		}
	}
	return instances
}

// NameResources fills in the addresses that a state file tells. Follow gives the address that the configuration has moved one to.
func (s Summary) NameResources(stateFile []byte, follow func(address string) string) {
	type target struct{ typeName, kind, name string }
	addresses := map[target][]string{}
	for _, in := range Instances(stateFile) {
		t := target{in.Type, in.Object.Kind, in.Object.Namespace + "/" + in.Object.Name}
		addresses[t] = append(addresses[t], in.Address)
	}
	for i, r := range s.Resources {
		name := cmp.Or(r.Release, r.Object.Namespace+"/"+r.Object.Name)
		found := slices.Concat(addresses[target{r.Type, "", name}], addresses[target{r.Type, r.Object.Kind, name}])
		if len(found) == 1 && r.Address == "" {
			s.Resources[i].Address = follow(found[0])
		}
	}
}

func indexOf(key json.RawMessage) string {
	var text string
	switch {
	case len(key) == 0:
		return ""
	case json.Unmarshal(key, &text) == nil:
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) + "]"
	}
	return "[" + string(key) + "]"
}
