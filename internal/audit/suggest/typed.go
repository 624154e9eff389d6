package suggest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/tfnames"
	"github.com/hooktrail/hooktrail/record"
)

// setBlocks are the provider's repeated blocks that are sets. A state does not show that, and they take no index.
var setBlocks = []string{"secret", "image_pull_secret", "subset"}

func (s *Suggestions) addTyped(b *block, in *instance, f record.Finding) {
	path, whole, inState := typedPath(in.Values, in.object, f)
	if len(f.Path) == 3 && f.Path[0].Field == "metadata" && !f.Path[2].IsElement() && f.Op == record.Added {
		if key := f.Path[2].Field; !audit.ProviderFilters(key) {
			s.ignored[f.Path[1].Field] = appendNew(s.ignored[f.Path[1].Field], key)
		}
		// The provider's lists keep a key out of the state, but do not take it out.
		if !inState {
			return
		}
	}
	if path == "" {
		b.note(fmt.Sprintf("has no attribute for %s, so a plan does not show it", f.Path))
		return
	}
	b.set(path, whole, f)
}

// typedPath returns the narrowest ignore_changes path for a finding, or "" if the
// resource has no attribute for it. Attribute names are looked up in the state's values.
func typedPath(values, object map[string]any, f record.Finding) (path string, whole, inState bool) {
	claim := ownership.ClaimOf(slices.DeleteFunc(ownership.Managers(object), func(m ownership.Manager) bool { return m.Name != ownership.TypedManager })...)
	block := values
	for i := 0; ; {
		within, prefix, name := attributeFor(block, f.Path[i].Field)
		if name == "" {
			return "", false, false
		}
		block, path = within, strings.TrimPrefix(path+"."+prefix+name, ".")
		i++
		entries, isMap := block[name].(map[string]any)
		blocks, _ := block[name].([]any)
		switch last := len(f.Path) - 1; {
		case i > last:
			return path, f.Op == record.Reordered, true
		case i == last && !f.Path[i].IsElement() && (isMap || block[name] == nil):
			return path + "[" + quote(f.Path[i].Field) + "]", false, entries[f.Path[i].Field] != nil
		case f.Path[i].IsElement():
			// Terraform ignores nothing at an index that the configuration lacks.
			if i == last || slices.Contains(setBlocks, name) || f.Location[i].Index >= len(blocks) {
				return path, true, true
			}
			block, _ = blocks[f.Location[i].Index].(map[string]any)
			if configured, named := block["name"].(string); named && f.Path[i].Key == "name" && configured != f.Path[i].Value {
				return path, true, true
			}
			path += fmt.Sprintf("[%d]", f.Location[i].Index)
			i++
		case len(blocks) != 1 || f.Path[i-1].Field != "metadata" && isUnconfigured(claim, object, f.Location[:i]):
			return path, true, true
		default:
			block, _ = blocks[0].(map[string]any)
			path += "[0]"
		}
		if f.Path[i].IsElement() {
			return path, true, true
		}
	}
}

// isUnconfigured reports whether a block may be absent from the configuration: Terraform sent nothing in it.
func isUnconfigured(claim ownership.Claim, object map[string]any, at record.Location) bool {
	own := claim.At(object, at)
	return !own.Any() || own.Whole()
}

// attributeFor finds the attribute for a field by the relay's mapping. It may lie in a block that the API does not have.
func attributeFor(block map[string]any, field string) (within map[string]any, prefix, name string) {
	fields := tfnames.FieldsNamed(slices.Values([]string{field}))
	for _, name := range slices.Sorted(maps.Keys(block)) {
		if fields.Of(name) != "" && hclsyntax.ValidIdentifier(name) {
			return block, "", name
		}
	}
	if inlined, _ := block[tfnames.InlinedBlock].([]any); len(inlined) == 1 {
		nested, _ := inlined[0].(map[string]any)
		within, _, name = attributeFor(nested, field)
		return within, tfnames.InlinedBlock + "[0].", name
	}
	return nil, "", ""
}
