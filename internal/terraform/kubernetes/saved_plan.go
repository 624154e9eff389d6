package kubernetes

import "bytes"

// SavedPlan is a plan file that is being applied. Terraform plans each change again
// before it applies it, and demands the same result, so the relay must know its own part in it.
type SavedPlan struct {
	// Changes is the file's list of changes, with their private states. It is nil if the plan is encrypted.
	Changes []byte
}

// planMarker occurs in a saved plan if hooktrail had a part in planning an update.
const planMarker = `"` + noteKey + `":{"planned":true`

// isPlain reports whether the plan was made without hooktrail. An encrypted plan counts as hooktrail's.
func (p *SavedPlan) isPlain() bool {
	return p != nil && p.Changes != nil && !bytes.Contains(p.Changes, []byte(planMarker))
}

// allowsAsking reports whether dry runs may explain the object's differences. A
// user who may only read gets a plan that shows them, and that is what was approved.
func (p *SavedPlan) allowsAsking(uid string) bool {
	return p == nil || p.Changes == nil || bytes.Contains(p.Changes, []byte(planMarker+`,"asked":"`+uid+`"`))
}
