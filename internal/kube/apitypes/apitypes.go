// Package apitypes describes the built-in kinds through their Go types, which
// tell what the API server does with a value.
package apitypes

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
)

// Kinds returns the Go type of every built-in kind. Callers must not change the map.
var Kinds = sync.OnceValue(func() map[schema.GroupVersionKind]reflect.Type {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientscheme.AddToScheme(scheme))
	utilruntime.Must(apiextensionsv1.AddToScheme(scheme))
	utilruntime.Must(apiregistrationv1.AddToScheme(scheme))
	return scheme.AllKnownTypes()
})

// Field is a struct's field as it appears in JSON.
type Field struct {
	// Type is never a pointer.
	Type reflect.Type
	// DropsZero is true if the API server does not store the field's zero value.
	DropsZero bool
	// Optional is true for a pointer, whose absence differs from its zero value.
	Optional bool
}

var fieldCache, encodingCache sync.Map

// Fields returns a struct's fields by their JSON names, inlined ones included.
// Callers must not change the map.
func Fields(of reflect.Type) map[string]Field {
	if cached, found := fieldCache.Load(of); found {
		fields, _ := cached.(map[string]Field)
		return fields
	}
	fields := map[string]Field{}
	for f := range of.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "" && f.Anonymous:
			maps.Copy(fields, Fields(Deref(f.Type)))
		case name != "" && name != "-":
			optional := f.Type.Kind() == reflect.Pointer
			fields[name] = Field{Deref(f.Type), strings.Contains(options, "omitempty") && !optional, optional}
		}
	}
	fieldCache.Store(of, fields)
	return fields
}

// Deref returns the type that a pointer points to, and any other type as it is.
func Deref(of reflect.Type) reflect.Type {
	if of.Kind() == reflect.Pointer {
		return of.Elem()
	}
	return of
}

// IsBytes reports whether the type is written as base64.
func IsBytes(of reflect.Type) bool { return of == reflect.TypeFor[[]byte]() }

// HasOwnEncoding reports whether the type, such as a quantity, writes its own JSON.
func HasOwnEncoding(of reflect.Type) bool {
	has, isKnown := encodingCache.Load(of)
	if !isKnown {
		has = reflect.PointerTo(of).Implements(reflect.TypeFor[json.Marshaler]())
		encodingCache.Store(of, has)
	}
	return has == true
}

// IsScalar reports whether values of the type are no JSON objects or lists that
// follow their Go shape.
func IsScalar(of reflect.Type) bool {
	kind := of.Kind()
	return IsBytes(of) || HasOwnEncoding(of) || kind != reflect.Struct && kind != reflect.Slice && kind != reflect.Map
}

// Respell returns a scalar as the API server stores it: "1000m" as "1". Anything
// that the type does not accept comes back as it is.
func Respell(value any, of reflect.Type) any {
	if !HasOwnEncoding(of) {
		return value
	}
	typed := reflect.New(of).Interface()
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, typed)
	}
	if err == nil {
		text, err = json.Marshal(typed)
	}
	var respelled string
	if err != nil || json.Unmarshal(text, &respelled) != nil || respelled == "" {
		return value
	}
	return respelled
}
