package webhook

import (
	"bytes"
	"slices"

	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/recorder"
)

const outcomeTraced outcome = "traced"

// withTrails lets each endpoint serve `preview`, `doctor` and `--trace`, and adds the one that their probes call.
func withTrails(endpoints []*endpoint) []*endpoint {
	probe := *endpoints[0]
	probe.name, probe.hook = string(trail.Probe), passHook{}
	var all []*endpoint
	for _, e := range slices.Concat(endpoints, []*endpoint{&probe}) {
		wrapped := *e
		wrapped.hook = trailHook{e.hook, trail.Hook(e.name)}
		all = append(all, &wrapped)
	}
	return all
}

// trailHook adds the object to the trail of a dry run that has one. Every other write goes to the hook within.
type trailHook struct {
	hook
	name trail.Hook
}

func (h trailHook) admit(body []byte) (answer, outcome, error) {
	if !bytes.Contains(body, []byte(trail.Prefix)) {
		return h.hook.admit(body)
	}
	r, err := decodeRequest[outline](body)
	if err != nil {
		return answer{}, "", err
	}
	object := r.Object.fields
	text := metadataText(object, "selfLink")
	if !r.DryRun || trail.Token(text) == "" {
		return h.hook.admit(body)
	}
	a, versions := answer{uid: r.UID}, []map[string]any{object}
	if h.name == trail.Record {
		// As in a real write, repeats are taken out. The trail has the object with them, and without.
		if once, patch := withoutRepeats(roundsOf(text), object); len(patch) > 0 {
			a.patch, versions = patch, append(versions, once)
		}
	}
	for _, version := range versions {
		// Secret values are digested under the caller's token. Under the recorder's key, anybody could have guesses digested.
		seen := recorder.Snapshot(version, []byte(trail.Token(text)))
		delete(objectAt(seen, "metadata", "annotations"), trail.Annotation)
		if text, err = trail.Append(text, trail.Stop{Hook: h.name, Object: seen}); err != nil {
			return answer{}, "", err
		}
	}
	a.patch = append(a.patch, setSelfLink(object, text)...)
	switch {
	case !trail.HasPassed(text, trail.Record):
	case objectAt(object, "metadata", "annotations") == nil:
		a.patch = append(a.patch, add(annotationsPointer, map[string]string{trail.Annotation: text}))
	default:
		a.patch = append(a.patch, add(annotationsPointer+"/"+pointerEscapes.Replace(trail.Annotation), text))
	}
	return a, outcomeTraced, nil
}

// roundsOf returns the zero value unless a trail has been through a first round.
func roundsOf(text string) rounds {
	if !trail.HasPassed(text, trail.Record) {
		return rounds{}
	}
	stops, _ := trail.Decode(text) // The client is told that the trail is damaged.
	first := slices.IndexFunc(stops, func(s trail.Stop) bool { return s.Hook == trail.Record })
	if first < 1 {
		return rounds{}
	}
	return rounds{stops[0].Object, stops[first].Object}
}

// passHook changes nothing.
type passHook struct{}

func (passHook) admit(body []byte) (answer, outcome, error) {
	r, err := decodeRequest[outline](body)
	if err != nil {
		return answer{}, "", err
	}
	return answer{uid: r.UID}, outcomeSkipped, nil
}

func (passHook) fallBack(r *request[outline, outline]) answer { return answer{uid: r.UID} }
