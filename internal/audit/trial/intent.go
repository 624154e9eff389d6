package trial

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// deleted stands for a value until [swept] takes it out, so that positions hold while an object is edited.
type deleted struct{}

// standInText takes the place of an unknown value. It is valid as a label, a name and base64.
const standInText = "standins"

// standInKind says what becomes of an injection whose earlier value is unknown.
type standInKind int

const (
	// noStandIn leaves it in the object.
	noStandIn standInKind = iota
	// anotherValue puts a stand-in in its place, for webhooks that act on any value.
	anotherValue
	// noValue does the same, but takes a rewritten value out, for webhooks that overwrite a default.
	noValue
)

// isUndoable reports whether the object can be given what it had before an injection.
func isUndoable(f *inspect.Finding) bool { return f.Op == record.Added || f.Detail.Replaced != nil }

// intentOf returns the object as Terraform would send it: without these injections.
//
//	live           {image: mirror/nginx, tier: gold, team: a}   all injected; what tier replaced is unknown
//	noStandIn      {image: nginx, tier: gold}
//	anotherValue   {image: nginx, tier: standins}
//	noValue        {image: nginx}
func intentOf(live map[string]any, findings []*inspect.Finding, kind standInKind) map[string]any {
	var object any = runtime.DeepCopyJSON(live)
	var reordered []record.Location
	for _, f := range findings {
		before := f.Detail.Replaced
		switch {
		case f.Op == record.Added:
			before = deleted{}
		case before != nil:
		case kind == noStandIn:
			continue
		case f.Op == record.Reordered:
			reordered = append(reordered, f.Location)
			continue
		default:
			if before = standIn(f, live, kind); before == nil {
				continue
			}
		}
		object = edited(object, f.Location, func(present any) any {
			if list, _ := present.([]any); len(f.Location) < len(f.Path) {
				return append(list, before)
			}
			return before
		})
	}
	// A reversal moves the elements, so the innermost comes first.
	slices.SortFunc(reordered, func(a, b record.Location) int { return len(b) - len(a) })
	for _, location := range reordered {
		object = edited(object, location, func(present any) any {
			list, _ := present.([]any)
			slices.Reverse(list)
			return list
		})
	}
	intent, _ := swept(object).(map[string]any)
	return intent
}

// standIn returns nil if there is none.
func standIn(f *inspect.Finding, live map[string]any, kind standInKind) any {
	_, present := record.NewLocator(live).Locate(f.Path)
	text, isText := present.(string)
	list, _ := present.([]any)
	switch last := f.Path.Last(); {
	case len(list) > 1 && kind == anotherValue:
		list = slices.Clone(list)
		slices.Reverse(list)
		return runtime.DeepCopyJSONValue(list)
	case f.Op == record.Changed && last.Field == "image":
		return text[strings.LastIndex(text, "/")+1:]
	case f.Op == record.Changed && isText && kind == anotherValue:
		return standInText
	case f.Op == record.Changed:
		return deleted{}
	case last.Key == record.ByValue:
		return last.Value
	case !last.IsElement() && mayBeText(live, f.Path):
		return standInText
	}
	return nil
}

// mayBeText reports whether the kind allows a string at a path.
func mayBeText(object map[string]any, path record.Path) bool {
	goType := apitypes.RootOf(object).At(path).Type
	return goType == nil || goType.Kind() == reflect.String
}

// edited changes the value at a location in place, and makes the objects that lead to it.
func edited(container any, at record.Location, edit func(present any) any) any {
	if len(at) == 0 {
		return edit(container)
	}
	if list, isList := container.([]any); isList && at[0].Index != record.NoIndex {
		list[at[0].Index] = edited(list[at[0].Index], at[1:], edit)
		return list
	}
	if container == nil {
		container = map[string]any{}
	}
	if object, isObject := container.(map[string]any); isObject {
		object[at[0].Field] = edited(object[at[0].Field], at[1:], edit)
	}
	return container
}

// swept takes out what is deleted, and the fields that this leaves empty.
func swept(value any) any {
	isDeleted := func(value any) bool { _, is := value.(deleted); return is }
	switch v := value.(type) {
	case map[string]any:
		had := len(v)
		for name, child := range v {
			if v[name] = swept(child); isDeleted(v[name]) {
				delete(v, name)
			}
		}
		if had > 0 && len(v) == 0 {
			return deleted{}
		}
	case []any:
		kept := slices.DeleteFunc(v, isDeleted)
		for i, element := range kept {
			if kept[i] = swept(element); isDeleted(kept[i]) {
				kept[i] = map[string]any{}
			}
		}
		if len(v) > 0 && len(kept) == 0 {
			return deleted{}
		}
		return kept
	}
	return value
}
