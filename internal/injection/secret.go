package injection

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// State may hold nothing of a Secret that plain state lacks. So a pair has a digest in place of each value, keyed by the
// object's UID so that no table of digests fits it, and only for the values that plain state has in clear. Any other value is just known to be there.
const (
	digestMask  = "hmac:"
	presentMask = "present"
)

// secretMaps are the parts of a Secret that can hold its values. Tools such as kubectl keep a copy of the whole Secret in an annotation.
var secretMaps = []record.Path{record.FieldPath("data"), record.FieldPath("metadata", "annotations")}

func keyedDigest(uid string, path record.Path, value any) string {
	const length = 12
	text, _ := record.ScalarText(value)
	mac := hmac.New(sha256.New, []byte(uid))
	mac.Write([]byte(path.String() + "\x00" + text))
	return digestMask + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:length])
}

// editSecrets returns a tree with the result of edit in place of each value that may be a Secret's.
func editSecrets(tree map[string]any, edit func(path record.Path, value any) any) map[string]any {
	for _, holder := range secretMaps {
		values, _ := jsondiff.At(tree, holder).(map[string]any)
		if values = maps.Clone(values); len(values) > 0 {
			for key, value := range values {
				if values[key] = edit(append(slices.Clip(holder), record.Step{Field: key}), value); values[key] == nil {
					delete(values, key)
				}
			}
			tree = jsondiff.With(tree, holder, values)
		}
	}
	return tree
}

// masked returns the pair of a delta between two versions of an object.
func (r Resource) masked(d jsondiff.Delta, live map[string]any) Pair {
	sent, stored := d.Pair()
	if !record.SubjectOf(live).IsSecret() {
		return Pair{sent, stored}
	}
	mask := func(path record.Path, value any) any {
		// Typed resources keep the annotations under kubernetes.io out of state.
		if isData := path[0].Field == "data"; isData && r.IsWriteOnly || !isData && strings.Contains(path.Last().Field, "kubernetes.io/") {
			return presentMask
		}
		return keyedDigest(uidOf(live), path, value)
	}
	return Pair{editSecrets(sent, mask), editSecrets(stored, mask)}
}

// unmasked returns a pair with the values that its masks stand for. The sent ones come from
// state, and the stored ones from the live object. A mask that fits no value stays, and so matches nothing.
func (e Explanation) unmasked(p Pair, content map[string]any) (sent, stored map[string]any) {
	if !record.SubjectOf(e.Live).IsSecret() {
		return p.Sent, p.Stored
	}
	uid, owners, inContent := uidOf(e.Live), e.Senders().In(content), record.NewLocator(content)
	isLost := map[string]bool{}
	sent = editSecrets(p.Sent, func(path record.Path, mask any) any {
		for _, source := range []map[string]any{e.Resource.Applied, e.Resource.Configured} {
			if value := jsondiff.At(source, path); value != nil && keyedDigest(uid, path, value) == mask {
				return value
			}
		}
		// With both sides alike, there is no change to undo.
		isLost[path.String()] = true
		return jsondiff.At(map[string]any(p.Stored), path)
	})
	stored = editSecrets(p.Stored, func(path record.Path, mask any) any {
		location, value := inContent.Locate(path)
		isUnedited := mask == presentMask && !owners.At(location).Others.Listed()
		if value != nil && !isLost[path.String()] && (isUnedited || keyedDigest(uid, path, value) == mask) {
			return value
		}
		return mask
	})
	return sent, stored
}

// ReplacedSecretsIn returns the rewrites and removals of a Secret's values whose earlier values a visible object lacks.
// The memory has only digests of those, so once state has lost one, only a plan can find it, in the configuration.
func (e Explanation) ReplacedSecretsIn(visible map[string]any) jsondiff.Delta {
	subject := record.SubjectOf(e.Live)
	return e.All.Only(func(c *jsondiff.Change) bool {
		return subject.IsSecret() && c.Op != record.Added && !jsondiff.Equal(jsondiff.At(visible, c.Path), c.Before)
	})
}

// Sighting shows a Secret's value changing while its entry in the record, which has no digest, stays the same.
type Sighting struct {
	Seal string `json:"seal"`
	Sum  string `json:"sum"`
}

// isSealIntact judges a sealed entry. It notes the value in the memory, so that a later edit shows.
func (e *Explanation) isSealIntact(entry record.Entry) bool {
	r, managers := e.Resource, ownership.Managers(e.Live)
	last, wasSeen := r.Memory.Secrets[entry.ID()]
	// Where managedFields would not show an edit, only a value that the resource has seen can vouch for the entry.
	if !wasSeen && ownership.Untracked(entry, managers) || ownership.Overtaken(entry, managers, func(manager string) bool { return manager == r.Manager }) {
		return false
	}
	if r.IsWriteOnly {
		return true
	}
	encoded, _ := jsondiff.At(e.Live, entry.Path).(string)
	decoded, _ := base64.StdEncoding.DecodeString(encoded)
	now := Sighting{Seal: entry.Seal, Sum: keyedDigest(uidOf(e.Live), entry.Path, encoded)}
	// A new seal stands for a new injection. Earlier releases noted the plain digest of the value.
	isIntact := !wasSeen || last.Seal != now.Seal || last.Sum == now.Sum || last.Sum == record.Sum(string(decoded))
	if !isIntact {
		now = last
	}
	if e.Memory.Secrets == nil {
		e.Memory.Secrets = map[string]Sighting{}
	}
	e.Memory.Secrets[entry.ID()] = now
	return isIntact
}
