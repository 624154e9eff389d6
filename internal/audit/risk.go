package audit

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// Risk is a reason for a security review to look at an injection.
type Risk string

// The risks that a record reveals.
const (
	RiskContainer Risk = "container"
	RiskImage     Risk = "image"
	RiskCommand   Risk = "command"
	RiskPrivilege Risk = "privilege"
	RiskHostPath  Risk = "host-path"
)

func (r Risk) String() string { return string(r) }

var (
	containerLists = []string{"containers", "initContainers", "ephemeralContainers"}
	// freeMaps hold keys that people choose, which mean nothing to Kubernetes.
	freeMaps = []string{"labels", "annotations", "matchLabels", "nodeSelector", "data", "stringData", "binaryData"}

	// grants give a privilege unless they are false or empty.
	grants = []string{"privileged", "allowPrivilegeEscalation", "hostNetwork", "hostPID", "hostIPC", "hostProcess", "hostPort"}
	// guards give a privilege by being taken away.
	guards = []string{"runAsNonRoot", "readOnlyRootFilesystem", "seccompProfile", "appArmorProfile", "runAsUser", "drop"}
	// identities decide what a workload or subject may do in the API.
	identities = []string{"serviceAccountName", "roleRef", "subjects", "verbs"}
)

// RisksOf judges an entry by its path and digests, so that it needs no object.
func RisksOf(e record.Entry) []Risk {
	names := e.Path.FieldNames()
	if e.Op == record.Reordered || slices.ContainsFunc(names, oneOf(freeMaps)) {
		return nil
	}
	c := contents{e, names}
	var risks []Risk
	switch last := names[len(names)-1]; {
	case slices.Contains(containerLists, last):
		risks = append(risks, RiskContainer)
	case c.has("image"):
		risks = append(risks, RiskImage)
	case last == "command" || last == "args":
		risks = append(risks, RiskCommand)
	}
	if c.raisesPrivilege() {
		risks = append(risks, RiskPrivilege)
	}
	if c.has("hostPath") {
		risks = append(risks, RiskHostPath)
	}
	return risks
}

func oneOf(names []string) func(string) bool {
	return func(name string) bool { return slices.Contains(names, name) }
}

// contents answers questions about what an entry put into the object.
type contents struct {
	record.Entry
	names []string
}

func (c contents) raisesPrivilege() bool {
	last := c.names[len(c.names)-1]
	if c.Op == record.Removed {
		return slices.ContainsFunc(c.names, oneOf(guards)) || last == "allowPrivilegeEscalation" && c.Was == record.Sum(false)
	}
	switch {
	case slices.ContainsFunc(grants, c.has), slices.ContainsFunc(identities, c.has):
		return true
	case c.has("capabilities") && c.has("add"):
		return true
	case c.is("runAsUser", 0), c.is("type", "Unconfined"), c.is("procMount", "Unmasked"):
		return true
	}
	return c.Op == record.Changed && (last == "drop" || slices.Contains(guards, last) && c.Digest == record.Sum(false))
}

// has reports whether the entry set something other than false or "" in or below a field of that name.
func (c contents) has(name string) bool {
	if c.Op == record.Removed {
		return false
	}
	if slices.Contains(c.names, name) {
		return c.Digest != record.Sum(false) && c.Digest != record.Sum("")
	}
	return anyField(c.Fields, name, func(f record.Fields) bool { return len(f.Missing(record.Fields{}, nil)) > 0 })
}

// is reports whether the entry gave a field of that name this value.
func (c contents) is(name string, value any) bool {
	if c.names[len(c.names)-1] == name {
		return c.Digest == record.Sum(value)
	}
	want, _ := record.FieldsOf(map[string]any{name: value}).At(name)
	return anyField(c.Fields, name, func(f record.Fields) bool { return f.Sum == want.Sum })
}

func anyField(fields record.Fields, name string, accept func(record.Fields) bool) bool {
	for childName, child := range fields.Nested {
		if childName == name && accept(child) || !slices.Contains(freeMaps, childName) && anyField(child, name, accept) {
			return true
		}
	}
	return false
}
