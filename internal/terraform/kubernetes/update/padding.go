package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Padding is what the first release of the relay left in pod templates. It had the
// provider send injections back, and the provider spells out every unset flag.
// Padding means the same as no value, but removing it replaces the pods.

// withoutPadding removes from a version of the live object the flags that the typed
// resource owns in or beside recorded injections, and does not send.
func (u Update) withoutPadding(object, live, before map[string]any) map[string]any {
	template := podTemplatePath(live)
	stored, _ := u.recordOf(live)
	if u.Style != Typed || template == nil || len(stored.Entries) == 0 {
		return object
	}
	owners := u.ownersOf(live)
	podNonRoot := jsondiff.At(live, slices.Concat(template, record.FieldPath("spec", "securityContext", "runAsNonRoot"))) == true
	isPadding := func(path record.Path, value any) bool {
		field := path.Last().Field
		isInContainer := len(path) > len(template)+3
		switch {
		case field == "allowPrivilegeEscalation":
			value = value != true
		case field == "runAsNonRoot" && isInContainer:
			value = value != podNonRoot
		case value == false && !slices.Contains(falseWhenUnset, field):
			return false
		}
		if !record.IsBlank(field, value) || jsondiff.At(before, path) != nil {
			return false
		}
		location, _ := record.NewLocator(live).Locate(path)
		return len(location) == len(path) && owners.at(live, location).ours.Listed() && slices.ContainsFunc(stored.Entries, func(e record.Entry) bool {
			holder := path[:len(path)-1]
			return e.Op == record.Added && len(holder) > len(template)+1 && jsondiff.Overlap(e.Path, holder)
		})
	}
	return jsondiff.With(object, template, withoutFields(jsondiff.At(object, template), template, isPadding))
}

// falseWhenUnset are the optional flags of a pod that the provider spells out.
var falseWhenUnset = []string{"privileged", "readOnlyRootFilesystem", "runAsNonRoot", "optional", "readOnly"}

// withoutFields removes the selected scalars, and a security context that this leaves empty.
func withoutFields(value any, path record.Path, selected func(record.Path, any) bool) any {
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, child := range v {
			if child = withoutFields(child, append(path, record.Step{Field: name}), selected); child != nil {
				object[name] = child
			}
		}
		if len(object) == 0 && len(v) > 0 && path.Last().Field == "securityContext" {
			return nil
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, step := range record.Steps(v) {
			list[i] = withoutFields(v[i], append(path, step), selected)
		}
		return list
	}
	if value != nil && !path.Last().IsElement() && selected(path, value) {
		return nil
	}
	return value
}

// keepsPodTemplate reports whether an object has the live pod template, padding aside.
func (d *draft) keepsPodTemplate(object map[string]any) bool {
	template := podTemplatePath(d.live)
	if template == nil || jsondiff.Equal(d.unpadded, d.live) {
		return false
	}
	return !slices.ContainsFunc(dryrun.Between(d.unpadded, object).Changes, func(c *jsondiff.Change) bool { return jsondiff.Overlap(c.Path, template) })
}

func (d *draft) withLivePodTemplate(object map[string]any) map[string]any {
	template := podTemplatePath(d.live)
	return jsondiff.With(object, template, jsondiff.At(d.live, template))
}

// withPaddingUnlessRolling keeps the padding if nothing else changes the pod template, unless readmission is asked for.
func (d *draft) withPaddingUnlessRolling(x decision) decision {
	if !d.Readmit && d.keepsPodTemplate(x.predicted) {
		x.target, x.predicted = d.withLivePodTemplate(x.target), d.withLivePodTemplate(x.predicted)
	}
	return x
}
