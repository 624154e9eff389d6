package typed

import (
	"encoding/base64"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
)

// A Secret's one map of data is split over two attributes, by which of them the configuration
// names a key in. One has the values as text, and the other in base64, as the API has them all.
const (
	secretData       = "data"
	secretBinaryData = "binary_data"
)

// foldSecret gives a Secret's data attribute all of its values, in base64.
func (m *Mapping) foldSecret(state cty.Value) cty.Value {
	if m.Kind.Kind != "Secret" || state.IsNull() {
		return state
	}
	data := Entries(state.GetAttr(secretData))
	for key, value := range data {
		data[key] = encoded(value)
	}
	if maps.Copy(data, Entries(state.GetAttr(secretBinaryData))); len(data) == 0 {
		return state
	}
	return With(state, secretData, cty.MapVal(data))
}

func encoded(text cty.Value) cty.Value {
	if text.IsNull() || !text.IsKnown() {
		return text
	}
	return cty.StringVal(apitypes.EncodeSecretValue(text.AsString()))
}

// unfoldSecret is the inverse of [Mapping.foldSecret]. It moves the keys back that any source has in binary_data.
func (m *Mapping) unfoldSecret(state cty.Value, sources []cty.Value) cty.Value {
	if m.Kind.Kind != "Secret" || len(Entries(state.GetAttr(secretData))) == 0 {
		return state
	}
	data, binary := Entries(state.GetAttr(secretData)), map[string]cty.Value{}
	for _, source := range sources {
		for key := range Entries(source.GetAttr(secretBinaryData)) {
			if value, found := data[key]; found {
				binary[key] = value
				delete(data, key)
			}
		}
	}
	for key, value := range data {
		if text, err := base64.StdEncoding.DecodeString(Text(value)); err == nil && value.IsKnown() && !value.IsNull() {
			data[key] = cty.StringVal(string(text))
		}
	}
	plain := sources[0].GetAttr(secretData)
	if len(data) > 0 || len(Entries(plain)) > 0 {
		plain = StringMap(data)
	}
	if len(binary) > 0 {
		state = With(state, secretBinaryData, cty.MapVal(binary))
	}
	return With(state, secretData, plain)
}

// writeOnly are the attributes of a Secret whose values never reach state.
var writeOnly = []string{"data_wo", "binary_data_wo"}

// IsWriteOnly reports whether a state is that of a Secret whose data the provider does not read.
func (m *Mapping) IsWriteOnly(state cty.Value) bool {
	return m.Kind.Kind == "Secret" && slices.ContainsFunc(writeOnly, func(name string) bool {
		name += "_revision"
		return state.Type().HasAttribute(name) && !state.GetAttr(name).IsNull() && !state.GetAttr(name).RawEquals(cty.Zero)
	})
}

func (m *Mapping) writeOnlyKeys(config cty.Value) []string {
	var keys []string
	for _, name := range writeOnly {
		if m.Kind.Kind == "Secret" && config.Type().HasAttribute(name) {
			keys = slices.AppendSeq(keys, maps.Keys(Entries(config.GetAttr(name))))
		}
	}
	return keys
}
