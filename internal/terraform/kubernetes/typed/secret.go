package typed

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A Secret's one map of data is split over two attributes, by which of them the
// configuration names a key in. Records hold no digests of these values, so
// their differing encodings do not matter.
const (
	secretData       = "data"
	secretBinaryData = "binary_data"
)

// foldSecret moves a Secret's binary_data into its data.
func (m *Mapping) foldSecret(state cty.Value) cty.Value {
	if m.Kind.Kind != "Secret" || state.IsNull() || len(Entries(state.GetAttr(secretBinaryData))) == 0 {
		return state
	}
	data := Entries(state.GetAttr(secretData))
	maps.Copy(data, Entries(state.GetAttr(secretBinaryData)))
	return With(state, secretData, cty.MapVal(data))
}

// unfoldSecret moves the keys back that any source has in binary_data.
func (m *Mapping) unfoldSecret(state cty.Value, sources []cty.Value) cty.Value {
	if m.Kind.Kind != "Secret" {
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
	if len(binary) == 0 {
		return state
	}
	plain := sources[0].GetAttr(secretData)
	if len(data) > 0 || len(Entries(plain)) > 0 {
		plain = StringMap(data)
	}
	return With(With(state, secretBinaryData, cty.MapVal(binary)), secretData, plain)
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
