package webhook

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/record/trail"
	"github.com/hooktrail/hooktrail/recorder"
)

const outcomeTraced outcome = "traced"

// withTrails lets each endpoint serve `hooktrail preview` and `hooktrail doctor`, and adds the one that their probes call.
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
	// Secret values are digested under the caller's token. Under the recorder's key, anybody could have guesses digested.
	seen := recorder.Snapshot(object, []byte(trail.Token(text)))
	delete(objectAt(seen, "metadata", "annotations"), trail.Annotation)
	if text, err = trail.Append(text, trail.Stop{Hook: h.name, Object: seen}); err != nil {
		return answer{}, "", err
	}
	a := answer{uid: r.UID, patch: setSelfLink(object, text)}
	switch {
	case !trail.HasPassed(text, trail.Record):
	case objectAt(object, "metadata", "annotations") == nil:
		a.patch = append(a.patch, add(annotationsPointer, map[string]string{trail.Annotation: text}))
	default:
		a.patch = append(a.patch, add(annotationsPointer+"/"+strings.ReplaceAll(trail.Annotation, "/", "~1"), text))
	}
	return a, outcomeTraced, nil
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
