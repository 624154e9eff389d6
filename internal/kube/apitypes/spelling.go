package apitypes

import (
	"encoding/base64"
	"maps"
	"reflect"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/hooktrail/hooktrail/record"
)

var customResource = reflect.TypeFor[metav1.PartialObjectMetadata]()

// RootOf describes the type through which the API server decodes the object. Of
// a custom resource it decodes only the metadata, and stores the rest as sent.
func RootOf(object map[string]any) Field {
	subject := record.SubjectOf(object)
	if goType, builtIn := Kinds()[schema.FromAPIVersionAndKind(subject.APIVersion, subject.Kind)]; builtIn {
		return Field{Type: goType}
	}
	return Field{Type: customResource}
}

// IsCustom reports whether the field is the root of a custom resource.
func (f Field) IsCustom() bool { return f.Type == customResource }

// Member describes a field, key or element of a container. It has no type for one that is stored as sent.
func (f Field) Member(name string) Field {
	switch {
	case f.Type == nil || IsScalar(f.Type):
		return Field{}
	case f.Type.Kind() == reflect.Struct:
		return Fields(f.Type)[name]
	}
	return Field{Type: Deref(f.Type.Elem())}
}

// At describes what a path leads to.
func (f Field) At(path record.Path) Field {
	for _, step := range path {
		f = f.Member(step.Field)
	}
	return f
}

// Struct returns the name of the field's Go type if that is a struct, and else "".
func (f Field) Struct() string {
	if f.Type == nil || f.Type.Kind() != reflect.Struct || IsScalar(f.Type) {
		return ""
	}
	return f.Type.Name()
}

// Drops reports whether the API server stores nothing for the value.
func (f Field) Drops(value any) bool {
	if f.Type == nil {
		return false
	}
	switch v := value.(type) {
	case map[string]any:
		return len(v) == 0 && f.Type.Kind() == reflect.Map
	case []any:
		return len(v) == 0 && f.Type.Kind() == reflect.Slice
	}
	text, _ := record.ScalarText(value)
	if f.Type.Kind() == reflect.String || IsBytes(f.Type) {
		return f.DropsZero && text == ""
	}
	return f.DropsZero && f.Type.Kind() != reflect.Struct && (text == "false" || text == "0")
}

// AsStored returns an object as the API server would store it before defaults: [Canonical], and without zero values.
func AsStored(object map[string]any) map[string]any {
	stored, _ := RootOf(object).AsStored(object).(map[string]any)
	return foldStringData(stored)
}

// AsStored is the package's [AsStored] for one field's value.
func (f Field) AsStored(value any) any { return f.rewrite(value, true) }

// Canonical returns an object that means the same, in the API server's spelling:
// no nulls, quantities in their canonical form, and stringData folded into data.
func Canonical(object map[string]any) map[string]any {
	canonical, _ := RootOf(object).rewrite(object, false).(map[string]any)
	return foldStringData(canonical)
}

func (f Field) rewrite(value any, dropZeros bool) any {
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, child := range v {
			if member := f.Member(name); child != nil && (!dropZeros || !member.Drops(child)) {
				object[name] = member.rewrite(child, dropZeros)
			}
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = f.Member("").rewrite(element, dropZeros)
		}
		return list
	}
	if f.Type == nil {
		return value
	}
	return Respell(value, f.Type)
}

// foldStringData changes its argument, but none of the maps within it.
func foldStringData(object map[string]any) map[string]any {
	stringData, _ := object["stringData"].(map[string]any)
	if len(stringData) == 0 || !record.SubjectOf(object).IsSecret() {
		return object
	}
	had, _ := object["data"].(map[string]any)
	data := map[string]any{}
	maps.Copy(data, had)
	for key, value := range stringData {
		data[key] = EncodeSecretValue(value)
	}
	object["data"] = data
	delete(object, "stringData")
	return object
}

// EncodeSecretValue returns a value of stringData as it appears in data.
func EncodeSecretValue(value any) string {
	return base64.StdEncoding.EncodeToString([]byte(plainText(value)))
}

func plainText(scalar any) string {
	text, isString := scalar.(string)
	if !isString {
		text, _ = record.ScalarText(scalar)
	}
	return text
}

// Retyped gives a manifest's scalars the JSON types that the provider would send.
// Terraform takes "1" for 1, and the API server does not. Where the kind has no Go
// type, the value in the same position in like serves as the example.
func Retyped(manifest, like map[string]any) map[string]any {
	retyped, _ := RootOf(manifest).retype(manifest, like).(map[string]any)
	return retyped
}

func (f Field) retype(value, like any) any {
	switch v := value.(type) {
	case nil:
		return nil
	case map[string]any:
		examples, _ := like.(map[string]any)
		object := make(map[string]any, len(v))
		for name, child := range v {
			object[name] = f.Member(name).retype(child, examples[name])
		}
		return object
	case []any:
		examples, _ := like.([]any)
		list := make([]any, len(v))
		for i := range v {
			var example any
			if len(examples) > 0 {
				example = examples[min(i, len(examples)-1)]
			}
			list[i] = f.Member("").retype(v[i], example)
		}
		return list
	}
	of := f.Type
	if of == nil {
		of = reflect.TypeOf(like)
	}
	text := plainText(value)
	whole, err := strconv.ParseInt(text, 10, 64)
	switch {
	case of == nil:
	case of.Kind() == reflect.String:
		return text
	case of.Kind() == reflect.Bool && (text == "true" || text == "false"):
		return text == "true"
	case err == nil && (of.Kind() == reflect.Int32 || of.Kind() == reflect.Int64 || of == reflect.TypeFor[intstr.IntOrString]()):
		return whole
	}
	return value
}
