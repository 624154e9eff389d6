package suggest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/audit/terminal"
)

// quote returns an HCL string in which nothing is interpolated.
// Combining marks are escaped, or quoting the result again could fuse one with the letter of an escape.
func quote(text string) string {
	quoted := string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
	return combiningMark.ReplaceAllStringFunc(quoted, func(mark string) string { return strings.Trim(strconv.QuoteToASCII(mark), `"`) })
}

var combiningMark = regexp.MustCompile(`\pM`)

type hclText struct{ strings.Builder }

func (t *hclText) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

func (t *hclText) comment(format string, args ...any) {
	t.line("# %s", terminal.Safe(fmt.Sprintf(format, args...)))
}

// HCL returns an override file for one module, given by its address without
// instance keys, or "" for the root. The root's has the provider's lists.
func (s *Suggestions) HCL(module string) ([]byte, error) {
	if module != "" && !slices.ContainsFunc(s.blocks, func(b *block) bool { return b.module == module }) {
		return nil, fmt.Errorf("the state has no Kubernetes objects in %q; write the address as module.NAME", module)
	}
	var body hclText
	if module == "" {
		s.writeProvider(&body)
	}
	var elsewhere []string
	for _, b := range s.blocks {
		if b.module == module {
			b.write(&body)
		} else if len(b.settings)+len(b.notes) > 0 && module == "" {
			elsewhere = appendNew(elsewhere, b.module)
		}
	}
	for _, other := range elsewhere {
		body.line("")
		body.comment("%s needs settings of its own: run suggest with --module %[1]s.", other)
	}
	var text hclText
	if body.Len() == 0 {
		text.comment("No recorded field needs a setting. Resources that were checked: %d.", len(s.blocks))
	} else {
		text.comment("Save this as hooktrail_override.tf beside the resources, or merge it by hand.")
		text.comment("An override replaces a list that the configuration has already, so add that list's elements here.")
	}
	return hclwrite.Format([]byte(text.String() + body.String())), nil
}

func (s *Suggestions) writeProvider(t *hclText) {
	if len(s.ignored) == 0 {
		return
	}
	t.line("")
	t.comment("Hides: anybody adding, changing or removing these keys, on every typed resource of this")
	t.comment("provider that does not set them itself. A provider with an alias needs the same lists.")
	t.line(`provider "kubernetes" {`)
	for _, field := range slices.Sorted(maps.Keys(s.ignored)) {
		t.line("ignore_%s = [", field)
		for _, key := range slices.Sorted(slices.Values(s.ignored[field])) {
			t.line("%s,", quote("^"+regexp.QuoteMeta(key)+"$"))
		}
		t.line("]")
	}
	t.line("}")
}

func (b *block) write(t *hclText) {
	if len(b.settings)+len(b.notes) > 0 {
		t.line("")
	}
	for _, note := range b.notes {
		t.comment("%s.%s %s.", b.resourceType, b.name, note)
	}
	if len(b.settings) == 0 {
		return
	}
	t.line("resource %s %s {", quote(b.resourceType), quote(b.name))
	if b.resourceType == manifestType {
		t.line("computed_fields = [")
		for _, path := range b.kept {
			t.line("%s,", quote(path))
		}
		b.writeSettings(t, quote, "Changes in the manifest are still applied.")
		t.line("]")
	} else {
		t.line("lifecycle {\nignore_changes = [")
		b.writeSettings(t, func(path string) string { return path }, "Changes in the configuration are ignored too.")
		t.line("]\n}")
	}
	t.line("}")
}

func (b *block) writeSettings(t *hclText, spell func(string) string, configuration string) {
	for _, s := range b.settings {
		for _, reason := range s.reasons {
			t.comment("%s.", reason)
		}
		if s.whole {
			t.comment("Hides: any change to ANYTHING in this list, map or block. %s", configuration)
		} else {
			t.comment("Hides: any change to this one value. %s", configuration)
		}
		t.line("%s,", spell(s.path))
	}
}
