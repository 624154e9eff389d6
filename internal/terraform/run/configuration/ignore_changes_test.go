package configuration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func moduleOf(files ...string) Module {
	folder := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		folder[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	return ReadModule(folder, false)
}

func secretBlock(name, objectName, ignoreChanges string) string {
	return fmt.Sprintf("resource \"kubernetes_secret\" %q {\n metadata { name = %s }\n lifecycle { ignore_changes = %s }\n}\n", name, objectName, ignoreChanges)
}

// spelled writes each path as its steps after a slash, with an index in brackets.
func spelled(paths []cty.Path) string {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = "/"
		for _, step := range path {
			switch s := step.(type) {
			case cty.GetAttrStep:
				texts[i] += "." + s.Name
			case cty.IndexStep:
				texts[i] += "[" + literal(hcl.StaticExpr(s.Key, hcl.Range{})) + "]"
			}
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, " ")
}

func TestIgnoreChangesIsReadInEverySpelling(t *testing.T) {
	const asJSON = `{"resource": {"kubernetes_secret": {"a": {"metadata": {"name": "${var.name}"}, "lifecycle": {"ignore_changes": %s}}}}}`
	withData := secretBlock("a", `"app"`, "[data]")
	for name, test := range map[string]struct {
		files []string
		want  string
	}{
		"paths":                     {[]string{"main.tf", secretBlock("a", `"app"`, `[data, metadata[0].labels["a.b/c"]]`)}, "/.data /.metadata[0].labels[a.b/c]"},
		"a legacy index and quotes": {[]string{"main.tf", secretBlock("a", "var.name", `[metadata.0.labels, "data"]`)}, "/.data /.metadata[0].labels"},
		"all":                       {[]string{"main.tf", secretBlock("a", `"app"`, "all")}, "/"},
		"JSON":                      {[]string{"main.tf.json", fmt.Sprintf(asJSON, `["metadata[0].labels"]`)}, "/.metadata[0].labels"},
		"all in JSON":               {[]string{"main.tf.json", fmt.Sprintf(asJSON, `"all"`)}, "/"},
		"saved on Windows":          {[]string{"main.tf", "\ufeff" + strings.ReplaceAll(withData, "\n", "\r\n")}, "/.data"},
		"an override":               {[]string{"main.tf", withData, "a_override.tf", secretBlock("a", `"app"`, "[type]")}, "/.type"},
		"an override of the name":   {[]string{"main.tf", secretBlock("a", `"old"`, "[data]"), "override.tf", secretBlock("a", `"app"`, "[]")}, "/.data"},
		"another object":            {[]string{"main.tf", secretBlock("a", `"other"`, "[data]")}, ""},
		"another type":              {[]string{"main.tf", strings.Replace(withData, "secret", "config_map", 1)}, ""},
		"blocks that agree":         {[]string{"main.tf", secretBlock("a", "var.a", "[data]") + secretBlock("b", "var.b", "[data]")}, "/.data"},
	} {
		paths := Modules{"": moduleOf(test.files...)}.IgnoreChanges("kubernetes_secret", "app", func() []string {
			t.Errorf("%s: state was pulled for nothing", name)
			return nil
		})
		assert.Equal(t, name, spelled(paths), test.want)
	}
}

func TestStateTellsBlocksApart(t *testing.T) {
	modules := Modules{
		"": moduleOf("main.tf", secretBlock("a", "var.a", "[data]")+secretBlock("b", "var.b", "[]")+
			"moved {\n from = kubernetes_secret.old\n to = kubernetes_secret.a\n}\n"),
		"shop.web": moduleOf("main.tf", secretBlock("a", "var.name", "[type]")),
	}
	for addresses, want := range map[string]string{
		`kubernetes_secret.a["x.y"]`:                    "/.data",
		"kubernetes_secret.b kubernetes_service.a":      "",
		"kubernetes_secret.old[1]":                      "/.data",
		"module.shop[0].module.web.kubernetes_secret.a": "/.type",
		"kubernetes_secret.a kubernetes_secret.b":       "/.data",
		"": "/.data /.type",
	} {
		paths := modules.IgnoreChanges("kubernetes_secret", "app", func() []string { return strings.Fields(addresses) })
		assert.Equal(t, addresses, spelled(paths), want)
	}
}
