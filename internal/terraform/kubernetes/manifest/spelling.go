package manifest

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

func cloneObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	clone := make(map[string]any, len(object))
	maps.Copy(clone, object)
	return clone
}

// AsWritten returns a live object in the manifest's spelling, wherever both mean the same.
func (s Schema) AsWritten(live, manifest map[string]any) map[string]any {
	written, _ := asWritten(live, manifest, s.API).(map[string]any)
	stringData, _ := manifest["stringData"].(map[string]any)
	if len(stringData) == 0 || !record.SubjectOf(manifest).IsSecret() {
		return written
	}
	// A key whose value differs is left out, so that the plan shows the difference but not the secret.
	data, same, configured := cloneObject(written["data"]), map[string]any{}, cloneObject(manifest["data"])
	for key, value := range stringData {
		if data[key] == apitypes.EncodeSecretValue(value) {
			same[key] = value
		}
		if data[key] = configured[key]; data[key] == nil {
			delete(data, key)
		}
	}
	written["stringData"], written["data"] = same, data
	if len(data) == 0 && manifest["data"] == nil {
		delete(written, "data")
	}
	return written
}

// allocated are fields whose zero value asks the cluster to fill them.
var allocated = []string{"clusterIP", "nodePort", "healthCheckNodePort", "volumeName"}

func asWritten(live, written any, s schema.Schema) any {
	field := s.Go
	if field.Type == nil || written == nil {
		return live
	}
	if field.Drops(written) && (live == nil || field.Drops(live)) {
		return written
	}
	switch w := written.(type) {
	case map[string]any:
		if _, isObject := live.(map[string]any); !isObject && live != nil {
			return live
		}
		object := cloneObject(live)
		for name, child := range w {
			member := s.Member(name)
			if member.Go.Drops(child) && slices.Contains(allocated, name) {
				object[name] = child
			} else if value := asWritten(object[name], child, member); value != nil {
				object[name] = value
			}
		}
		if len(object) == 0 {
			return live
		}
		return object
	case []any:
		list, isList := live.([]any)
		if !isList {
			return live
		}
		list = slices.Clone(list)
		stored, _ := field.AsStored(w).([]any)
		for i, origin := range jsondiff.Counterparts(s, stored, list) {
			if origin != record.NoIndex {
				list[i] = asWritten(list[i], w[origin], s.Element())
			}
		}
		return list
	}
	if live != nil && apitypes.HasOwnEncoding(field.Type) && record.Sum(apitypes.Respell(written, field.Type)) == record.Sum(live) {
		return written
	}
	return live
}

// Merge returns base with over laid on it. Lists merge by position if they are equally long.
func Merge(base, over any) any {
	switch o := over.(type) {
	case nil:
		return base
	case map[string]any:
		merged := cloneObject(base)
		for name, child := range o {
			merged[name] = Merge(merged[name], child)
		}
		return merged
	case []any:
		if list, _ := base.([]any); len(list) == len(o) {
			merged := make([]any, len(o))
			for i := range o {
				merged[i] = Merge(list[i], o[i])
			}
			return merged
		}
	}
	return over
}
