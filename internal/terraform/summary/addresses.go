package summary

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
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
	Kind     string
	Metadata blocks
	Object   struct {
		Value struct {
			Kind     string
			Metadata metadata
		}
	}
}

// target is an object as state names it. A typed resource's kind follows from its type.
type target struct {
	typeName, kind string
	metadata
}

// NameResources fills in the addresses that a state file tells. One that cannot be read tells none.
func (s Summary) NameResources(stateFile []byte) {
	var st state
	if json.Unmarshal(stateFile, &st) != nil {
		return
	}
	addresses := map[target][]string{}
	for _, r := range st.Resources {
		for _, instance := range r.Instances {
			var a attributes
			isFiltered := strings.HasPrefix(r.Type, "kubernetes_") || r.Type == "helm_release"
			if r.Mode != "managed" || instance.Deposed != "" || !isFiltered || json.Unmarshal(instance.Attributes, &a) != nil {
				continue
			}
			t := target{r.Type, a.Object.Value.Kind, a.Object.Value.Metadata}
			if len(a.Metadata) > 0 {
				t.kind, t.metadata = a.Kind, a.Metadata[0]
			}
			addresses[t] = append(addresses[t], strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")+indexOf(instance.IndexKey))
		}
	}
	for i, r := range s.Resources {
		name := metadata{r.Object.Name, r.Object.Namespace}
		if r.Release != "" {
			name.Namespace, name.Name, _ = strings.Cut(r.Release, "/")
		}
		found := slices.Concat(addresses[target{r.Type, "", name}], addresses[target{r.Type, r.Object.Kind, name}])
		if len(found) == 1 && r.Address == "" {
			s.Resources[i].Address = found[0]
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
