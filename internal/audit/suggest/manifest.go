package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hooktrail/hooktrail/record"
)

// defaultComputed applies to a kubernetes_manifest until computed_fields is set.
var defaultComputed = []string{"metadata.annotations", "metadata.labels"}

func (b *block) addComputed(in *instance, f record.Finding, shapes *shapes) error {
	root, err := shapes.of(in.ref.Kind)
	if err != nil {
		return fmt.Errorf("reading the schema: %w", err)
	}
	b.kept = defaultComputed
	if configured, isSet := in.Values["computed_fields"].([]any); isSet {
		b.kept = nil
		for _, field := range configured {
			b.kept = append(b.kept, fmt.Sprint(field))
		}
	}
	switch path, whole, hasSchema := computedPath(in.Values["manifest"], root, f); {
	case path == "" || slices.ContainsFunc(b.kept, func(kept string) bool { return covers(kept, path) }):
	case !hasSchema:
		b.note(fmt.Sprintf("has %s where the kind has no schema, which computed_fields cannot reach. Put the injected value into the manifest", f.Path))
	default:
		b.set(path, whole, f)
	}
	return nil
}

// computedPath returns the narrowest computed_fields path for a finding. It is ""
// below a field that the manifest leaves unset, where the provider accepts anything.
func computedPath(configured any, s shape, f record.Finding) (path string, whole, hasSchema bool) {
	for i, step := range f.Path {
		if s.isFree() {
			return path, true, false
		}
		location, child := record.NewLocator(configured).Locate(f.Path[i : i+1])
		switch {
		case step.IsElement() && (child == nil || i == len(f.Path)-1), s.isMap() && child == nil:
			return path, true, true
		case child == nil:
			return "", false, true
		case step.IsElement():
			path += fmt.Sprintf("[%d]", location[0].Index)
		case s.isMap():
			path += "[" + quote(step.Field) + "]"
		case !hclsyntax.ValidIdentifier(step.Field):
			return path, true, true
		default:
			path = strings.TrimPrefix(path+"."+step.Field, ".")
		}
		configured, s = child, s.below(step)
	}
	return path, f.Op == record.Reordered, true
}
