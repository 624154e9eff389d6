package apiproxy

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
)

// Request is one request about one object.
type Request struct {
	// Method is GET, POST (to the collection), PUT or PATCH.
	Method string
	// Ref has the version of the URL.
	Ref         Ref
	ContentType string
	Query       url.Values
	// UserAgent is optional. The API server names the field manager after it, unless Query names one.
	UserAgent string
	Body      []byte
}

// errNoObject stands in for a decoder's error, which could quote a secret.
var errNoObject = errors.New("the request's body is not an object")

// Object decodes a POST, PUT or apply body, be it protobuf or JSON, with apiVersion and kind set.
func (r Request) Object() (map[string]any, error) {
	text, kind, err := r.asJSON()
	if err != nil {
		return nil, err
	}
	var object unstructured.Unstructured
	if json.Unmarshal(text, &object.Object) != nil || object.Object == nil {
		return nil, errNoObject
	}
	if object.GetAPIVersion() == "" {
		object.SetAPIVersion(schema.GroupVersion{Group: r.Ref.Group, Version: r.Ref.Version}.String())
	}
	if object.GetKind() == "" {
		object.SetKind(cmp.Or(kind, builtInKind(r.Ref)))
	}
	return object.Object, nil
}

// asJSON also returns the kind, if the body names it outside the object.
func (r Request) asJSON() (text []byte, kind string, err error) {
	envelope, isProtobuf := r.envelope()
	if !isProtobuf {
		if text, err = yaml.ToJSON(r.Body); err != nil {
			return nil, "", errNoObject
		}
		return text, "", nil
	}
	goType, builtIn := apitypes.Kinds()[envelope.GroupVersionKind()]
	if !builtIn {
		return nil, "", fmt.Errorf("cannot decode %s %s from protobuf", envelope.APIVersion, envelope.Kind)
	}
	typed, decodable := reflect.New(goType).Interface().(interface{ Unmarshal([]byte) error })
	if !decodable || typed.Unmarshal(envelope.Raw) != nil {
		return nil, "", errNoObject
	}
	text, err = json.Marshal(typed)
	return text, envelope.Kind, err
}

func (r Request) envelope() (envelope *runtime.Unknown, isProtobuf bool) {
	if !strings.HasPrefix(r.ContentType, runtime.ContentTypeProtobuf) {
		return nil, false
	}
	envelope = &runtime.Unknown{}
	_, _, err := protobuf.NewSerializer(nil, nil).Decode(r.Body, nil, envelope)
	return envelope, err == nil
}

// nameInBody returns the name, or else the generateName, of an object of any kind. It is "" for anything else.
func (r Request) nameInBody() string {
	var object metav1.PartialObjectMetadata
	if envelope, isProtobuf := r.envelope(); isProtobuf {
		_ = object.Unmarshal(envelope.Raw)
	} else {
		_ = json.Unmarshal(r.Body, &object)
	}
	return cmp.Or(object.Name, object.GenerateName)
}
