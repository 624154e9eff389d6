package manifest_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/assert"
	kubeschema "github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
)

var (
	byName = map[string]any{"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": []any{"name"}}
	keyed  = kubeschema.Defined(nil, map[string]any{"properties": map[string]any{"list": byName, "c": byName, "l": byName}})
)

var schema = manifest.SchemaOf(cty.UnknownVal(cty.Object(map[string]cty.Type{
	"channel":  cty.String,
	"selector": cty.Map(cty.String),
	"free":     cty.DynamicPseudoType,
	"list":     cty.List(cty.Object(map[string]cty.Type{"name": cty.String, "dir": cty.String})),
})), keyed)

func TestOnlyUncomparedFieldsGetTheirLiveValues(t *testing.T) {
	for name, test := range map[string]struct{ written, computed, live, want string }{
		"an unset scalar":        {`{}`, `[]`, `{channel = "a"}`, `{channel = "a"}`},
		"a rewritten scalar":     {`{channel = "a"}`, `[]`, `{channel = "b"}`, `{channel = "a"}`},
		"a computed scalar":      {`{channel = "a"}`, `["channel"]`, `{channel = "b"}`, `{channel = "b"}`},
		"an unset map":           {`{}`, `[]`, `{selector = {a = "1"}}`, `{selector = {a = "1"}}`},
		"a further key":          {`{selector = {a = "1"}}`, `[]`, `{selector = {a = "1", b = "2"}}`, `{selector = {a = "1"}}`},
		"a computed map":         {`{selector = {a = "1"}}`, `["selector"]`, `{selector = {b = "2"}}`, `{selector = {b = "2"}}`},
		"a free-form key":        {`{free = {a = 1}}`, `["free.b"]`, `{free = {a = 1, b = 2}}`, `{free = {a = 1}}`},
		"a field of an element":  {`{list = [{name = "a"}]}`, `[]`, `{list = [{name = "b", dir = "b"}, {name = "a", dir = "a"}]}`, `{list = [{name = "a", dir = "a"}]}`},
		"a computed element's":   {`{list = [{name = "a", dir = "1"}]}`, `["list[0].dir"]`, `{list = [{name = "a", dir = "2"}]}`, `{list = [{name = "a", dir = "2"}]}`},
		"a key that is not sent": {`{list = [{typo = "a"}]}`, `[]`, `{list = [{dir = "a"}]}`, `{list = [{dir = "a"}]}`},
	} {
		comparison := schema.Comparing(value(t, `{manifest = `+test.written+`, computed_fields = `+test.computed+`}`))
		assert.Equal(t, name, comparison.WithUncompared(comparison.Manifest, manifest.Object(value(t, test.live))), manifest.Object(value(t, test.want)))
	}
}

func TestOnlyAStructsScalarIsDeclared(t *testing.T) {
	for path, want := range map[string]bool{"channel": true, "list.dir": true, "list": false, "selector.a": false, "free": false, "free.a": false, "typo": false} {
		assert.Equal(t, path, schema.DeclaresScalar(strings.Split(path, ".")), want)
	}
}

func TestARestoredValueHasTheTypeThatTheProviderPlans(t *testing.T) {
	got := schema.Value(manifest.Object(value(t, `{channel = 1, free = {a = 1}}`)), value(t, `{channel = "high", free = {a = "high"}}`))
	if want := value(t, `{channel = "1", free = {a = 1}}`); !got.RawEquals(want) {
		t.Errorf("got %#v", got)
	}
}
