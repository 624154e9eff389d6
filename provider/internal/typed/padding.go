package typed

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Pad keeps the meaning of the containers' security contexts that were put back
// into sent, and that own, the object before that, does not have.
//
// State shows an unset flag as false, and the provider sends every flag. That
// would forbid privilege escalation, which the API server rejects in a privileged
// container, and would override the pod's runAsNonRoot.
func Pad(sent, own map[string]any, hidden []record.Finding) map[string]any {
	padded := maps.Clone(sent)
	for name, value := range sent {
		switch v := value.(type) {
		case map[string]any:
			if name == "spec" || name == "template" || name == "jobTemplate" {
				ownChild, _ := own[name].(map[string]any)
				padded[name] = Pad(v, ownChild, hidden)
			}
		case []any:
			if name == "containers" || name == "initContainers" {
				podContext, _ := sent["securityContext"].(map[string]any)
				padded[name] = padContainers(name, v, own[name], podContext["runAsNonRoot"] == true, hidden)
			}
		}
	}
	return padded
}

func padContainers(field string, containers []any, own any, nonRoot bool, hidden []record.Finding) []any {
	containers = slices.Clone(containers)
	inOwn := record.NewLocator(own)
	for i, step := range record.Steps(containers) {
		container, _ := containers[i].(map[string]any)
		context, hasContext := container["securityContext"].(map[string]any)
		if _, configured := inOwn.Locate(record.Path{step, {Field: "securityContext"}}); !hasContext || configured != nil {
			continue
		}
		container, context = maps.Clone(container), maps.Clone(context)
		containers[i], container["securityContext"] = container, context
		for flag, unsetMeans := range map[string]bool{"allowPrivilegeEscalation": true, "runAsNonRoot": nonRoot} {
			if unsetMeans && !wasInjected(hidden, record.Path{{Field: field}, step}, flag) {
				context[flag] = true
			}
		}
	}
	return containers
}

// wasInjected reports whether a container's flag was set explicitly, be it to false.
func wasInjected(hidden []record.Finding, container record.Path, flag string) bool {
	endsWith := func(path, suffix record.Path) bool {
		return len(path) >= len(suffix) && slices.Equal(path[len(path)-len(suffix):], suffix)
	}
	flagPath := slices.Concat(container, record.FieldPath("securityContext", flag))
	return slices.ContainsFunc(hidden, func(h record.Finding) bool {
		_, inContainer := h.Fields.At("securityContext", flag)
		return endsWith(h.Path, flagPath) || inContainer && endsWith(h.Path, container)
	})
}
