package parity

import (
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var (
	// allocated matches UIDs, and addresses in lab.ServiceRange.
	allocated = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|127\.77\.\d+\.\d+`)

	nodePortPath = regexp.MustCompile(`(?i)node_?port$`)
	versionPath  = regexp.MustCompile(`metadata(\[0])?\.(resourceVersion|resource_version)$`)

	generatedName = regexp.MustCompile(`\b(generated|kube-api-access)-[a-z0-9]{5}\b`)
	timestamp     = regexp.MustCompile(`^"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"$`)
	// token matches a JSON web token, as it is or in base64.
	token = regexp.MustCompile(`^"(eyJhbGci|ZXlKaGJHY2)[\w.+/=-]+"$`)
)

// lastChosenPort ends the band of node ports that the API server leaves for configurations to choose from.
const lastChosenPort = 30085

// aliases replaces what is random by nature in one cluster with text that is the same in both. An allocated value is
// named after its holder and numbered, so a reference to the wrong object or a needless replacement still differs.
type aliases struct {
	names     map[string]string
	counts    map[string]int
	authority *strings.Replacer
}

func newAliases(authority []byte) *aliases {
	return &aliases{
		names: map[string]string{}, counts: map[string]int{},
		authority: strings.NewReplacer(
			fmt.Sprintf("%q", authority), "<authority>",
			fmt.Sprintf("%q", base64.StdEncoding.EncodeToString(authority)), "<authority in base64>"),
	}
}

func (a *aliases) objectName(object *unstructured.Unstructured) string {
	return object.GetKind() + " " + a.replace("", path.Join(object.GetNamespace(), object.GetName()))
}

// learn names the values that were allocated to a live object.
func (a *aliases) learn(object *unstructured.Unstructured) {
	holder := a.objectName(object)
	a.name(string(object.GetUID()), "uid of "+holder)
	if object.GetKind() != "Service" {
		return
	}
	walk("", object.Object, func(path string, value any) {
		if port, isNumber := value.(int64); isNumber && port > lastChosenPort && nodePortPath.MatchString(path) {
			a.name(fmt.Sprint(port), path+" of "+holder)
		} else if address, isText := value.(string); isText && path == "spec.clusterIP" {
			a.name(address, "address of "+holder)
		}
	})
}

func (a *aliases) name(value, role string) {
	if !strings.HasPrefix(a.names[value], "<"+role+" #") {
		a.counts[role]++
		a.names[value] = fmt.Sprintf("<%s #%d>", role, a.counts[role])
	}
}

func (a *aliases) lookUp(value string) string {
	if name, known := a.names[value]; known {
		return name
	}
	return value
}

// replace takes the text of one leaf.
func (a *aliases) replace(path, text string) string {
	switch {
	case nodePortPath.MatchString(path):
		return a.lookUp(text)
	case versionPath.MatchString(path) && strings.ContainsAny(text, "0123456789"):
		return "<version>"
	case timestamp.MatchString(text):
		return "<time>"
	case token.MatchString(text):
		return "<token>"
	}
	text = allocated.ReplaceAllStringFunc(a.authority.Replace(text), a.lookUp)
	return generatedName.ReplaceAllString(text, "$1-<suffix>")
}

// flatten returns a document's leaves with their random parts replaced.
func (a *aliases) flatten(document any) leaves {
	flat := leaves{}
	walk("", document, func(path string, value any) { flat[path] = a.replace(path, spell(value)) })
	return flat
}
