package ownership

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

// BeforeFirstApply is a field manager that sets no value. The API server gives it all
// that an object without managedFields has at its first apply.
const BeforeFirstApply = "before-first-apply"

// Overtaken reports whether somebody has set the Secret's key that a sealed entry
// describes. Such an entry says nothing of the value, but whoever sets a value
// becomes its owner, even while the recorder is down.
func Overtaken(e record.Entry, managers []Manager, isTerraform func(manager string) bool) bool {
	var lastApply string
	for _, m := range managers {
		if isTerraform(m.Name) {
			lastApply = max(lastApply, m.Time)
		}
	}
	return slices.ContainsFunc(managers, func(m Manager) bool {
		// Applying stringData overwrites a key without taking it from its owner.
		overwritten := e.Op == record.Changed && m.Time < lastApply
		return m.ownsKey(e) && !overwritten && !isTerraform(m.Name) && m.Name != BeforeFirstApply && (e.By == record.Webhook || IsHandTool(m.Name))
	})
}

// Untracked reports whether somebody could have set the key of a sealed entry without
// becoming its owner. The API server notes no update of an object that has no managedFields.
func Untracked(e record.Entry, managers []Manager) bool {
	return len(managers) == 0 || slices.ContainsFunc(managers, func(m Manager) bool { return m.Name == BeforeFirstApply && m.ownsKey(e) })
}

func (m Manager) ownsKey(sealed record.Entry) bool {
	claim, key := ClaimOf(m), sealed.Path.Last().Field
	return claim.Field("data").Field(key).Listed() || claim.Field("stringData").Field(key).Listed()
}
