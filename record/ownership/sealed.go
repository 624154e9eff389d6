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
	key := e.Path.Last().Field
	return slices.ContainsFunc(managers, func(m Manager) bool {
		claim := ClaimOf(m)
		owns := claim.Field("data").Field(key).Listed() || claim.Field("stringData").Field(key).Listed()
		// Applying stringData overwrites a key without taking it from its owner.
		overwritten := e.Op == record.Changed && m.Time < lastApply
		return owns && !overwritten && !isTerraform(m.Name) && m.Name != BeforeFirstApply && (e.By == record.Webhook || IsHandTool(m.Name))
	})
}
