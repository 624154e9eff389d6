package manifest

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hooktrail/hooktrail/provider/internal/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// goTypeOf returns the type through which the API server decodes the object. Of
// a custom resource it decodes only the metadata, and stores the rest as sent.
func goTypeOf(object map[string]any) reflect.Type {
	subject := record.SubjectOf(object)
	if goType, builtIn := apitypes.Kinds()[schema.FromAPIVersionAndKind(subject.APIVersion, subject.Kind)]; builtIn {
		return goType
	}
	return reflect.TypeFor[metav1.PartialObjectMetadata]()
}

// AsStored returns a manifest in the API server's spelling: quantities in their
// canonical form, zero values dropped, and stringData folded into data.
func AsStored(manifest map[string]any) map[string]any {
	stored, _ := asStored(manifest, apitypes.Field{Type: goTypeOf(manifest)}).(map[string]any)
	stringData, _ := stored["stringData"].(map[string]any)
	if len(stringData) == 0 || !record.SubjectOf(manifest).IsSecret() {
		return stored
	}
	data := cloneObject(stored["data"])
	for key, value := range stringData {
		data[key] = encodeSecretValue(value)
	}
	stored["data"] = data
	delete(stored, "stringData")
	return stored
}

func encodeSecretValue(value any) string {
	text, isString := value.(string)
	if !isString {
		text, _ = record.ScalarText(value)
	}
	return base64.StdEncoding.EncodeToString([]byte(text))
}

func cloneObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	clone := make(map[string]any, len(object))
	maps.Copy(clone, object)
	return clone
}

// childField describes a member of a container, and has no type for one that is stored as sent.
func childField(parent apitypes.Field, name string) apitypes.Field {
	switch {
	case parent.Type == nil || apitypes.IsScalar(parent.Type):
		return apitypes.Field{}
	case parent.Type.Kind() == reflect.Struct:
		return apitypes.Fields(parent.Type)[name]
	}
	return apitypes.Field{Type: apitypes.Deref(parent.Type.Elem())}
}

// isDropped reports whether the API server stores nothing for the value.
func isDropped(value any, field apitypes.Field) bool {
	if field.Type == nil {
		return false
	}
	switch v := value.(type) {
	case map[string]any:
		return len(v) == 0 && field.Type.Kind() == reflect.Map
	case []any:
		return len(v) == 0 && field.Type.Kind() == reflect.Slice
	}
	if field.Type.Kind() == reflect.String || apitypes.IsBytes(field.Type) {
		return field.DropsZero && value == ""
	}
	return field.DropsZero && field.Type.Kind() != reflect.Struct &&
		slices.Contains([]any{false, "false", json.Number("0"), "0"}, value)
}

func asStored(value any, field apitypes.Field) any {
	if field.Type == nil {
		return value
	}
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, child := range v {
			if member := childField(field, name); !isDropped(child, member) {
				object[name] = asStored(child, member)
			}
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = asStored(element, childField(field, ""))
		}
		return list
	}
	return apitypes.Respell(value, field.Type)
}

// AsWritten returns a live object in the manifest's spelling, wherever both mean the same.
func AsWritten(live, manifest map[string]any) map[string]any {
	written, _ := asWritten(live, manifest, apitypes.Field{Type: goTypeOf(manifest)}).(map[string]any)
	stringData, _ := manifest["stringData"].(map[string]any)
	if len(stringData) == 0 || !record.SubjectOf(manifest).IsSecret() {
		return written
	}
	// A key whose value differs is left out, so that the plan shows the difference but not the secret.
	data, same, configured := cloneObject(written["data"]), map[string]any{}, cloneObject(manifest["data"])
	for key, value := range stringData {
		if data[key] == encodeSecretValue(value) {
			same[key] = value
		}
		if data[key] = configured[key]; data[key] == nil {
			delete(data, key)
		}
	}
	written["stringData"], written["data"] = same, data
	if len(data) == 0 && manifest["data"] == nil {
		delete(written, "data")
	}
	return written
}

// allocated are fields whose zero value asks the cluster to fill them.
var allocated = []string{"clusterIP", "nodePort", "healthCheckNodePort", "volumeName"}

func asWritten(live, written any, field apitypes.Field) any {
	if field.Type == nil || written == nil {
		return live
	}
	if isDropped(written, field) && (live == nil || isDropped(live, field)) {
		return written
	}
	switch w := written.(type) {
	case map[string]any:
		if _, isObject := live.(map[string]any); !isObject && live != nil {
			return live
		}
		object := cloneObject(live)
		for name, child := range w {
			member := childField(field, name)
			if isDropped(child, member) && slices.Contains(allocated, name) {
				object[name] = child
			} else if value := asWritten(object[name], child, member); value != nil {
				object[name] = value
			}
		}
		if len(object) == 0 {
			return live
		}
		return object
	case []any:
		list, isList := live.([]any)
		if !isList {
			return live
		}
		list = slices.Clone(list)
		stored, _ := asStored(w, field).([]any)
		for i, origin := range record.Align(stored, list) {
			if origin != record.NoIndex {
				list[i] = asWritten(list[i], w[origin], childField(field, ""))
			}
		}
		return list
	}
	if live != nil && apitypes.HasOwnEncoding(field.Type) && record.Sum(apitypes.Respell(written, field.Type)) == record.Sum(live) {
		return written
	}
	return live
}

// Merge returns base with over laid on it. Lists merge by position if they are equally long.
func Merge(base, over any) any {
	switch o := over.(type) {
	case nil:
		return base
	case map[string]any:
		merged := cloneObject(base)
		for name, child := range o {
			merged[name] = Merge(merged[name], child)
		}
		return merged
	case []any:
		if list, _ := base.([]any); len(list) == len(o) {
			merged := make([]any, len(o))
			for i := range o {
				merged[i] = Merge(list[i], o[i])
			}
			return merged
		}
	}
	return over
}
