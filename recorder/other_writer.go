package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

const (
	restartAnnotation = "kubectl.kubernetes.io/restartedAt"
	restartUser       = "kubectl rollout restart"
	// maxLookups bounds the ownership look-ups of one write. No record holds more.
	maxLookups = record.MaxSize / 64
)

// otherWriter is the author of every write that is not Terraform's. Its changes
// are drift unless the policy knows it as a controller.
type otherWriter struct {
	recorder  *Recorder
	who       writer
	user      string
	subject   record.Subject
	rules     []rule
	old, sent map[string]any
	inOld     *record.Locator
	inSent    *record.Locator
	lookups   int
}

func (r *Recorder) otherWriter(w Write, who writer, subject record.Subject, old, sent map[string]any) *otherWriter {
	o := &otherWriter{
		recorder: r, who: who, user: w.User, subject: subject,
		old: old, sent: sent, inOld: record.NewLocator(old), inSent: record.NewLocator(sent),
	}
	for _, candidate := range r.rules {
		if candidate.names(w.User) && candidate.coversKind(subject) && !ownership.IsHandTool(w.FieldManager) {
			o.rules = append(o.rules, candidate)
		}
	}
	return o
}

func (*otherWriter) causesDrift() bool { return true }

// attribute records `kubectl rollout restart`, and what a rule allows this user.
func (o *otherWriter) attribute(c change) (record.Entry, bool) {
	e := record.Entry{By: record.Controller, Evidence: record.Observed, User: o.user}
	if isRestart(c.path) {
		e.Op, e.User = record.Added, restartUser
		return e, c.existing != nil && c.existing.Op == record.Added || c.existing == nil && (c.before == nil || o.setByOthers(c.path))
	}
	if o.lookups++; len(o.rules) == 0 || o.lookups > maxLookups {
		return e, false
	}
	owners := ownersOf(o.who.all, o.sent, o.inSent, c.path)
	if c.after != nil && slices.ContainsFunc(owners, ownership.IsHandTool) {
		return e, false
	}
	for _, r := range o.rules {
		switch {
		case r.coversPath(c.path):
			if c.existing == nil && c.before != nil && o.setBy(owners, c.path) {
				e.Op = record.Added
			}
			return e, true
		case len(r.paths) > 0 || !isControllerField(o.subject, c.path):
		case c.existing != nil:
			if c.existing.Op == record.Added && c.existing.By == record.Controller && r.names(c.existing.User) {
				return e, true
			}
		case c.before == nil || o.setBy(owners, c.path):
			e.Op = record.Added
			return e, true
		}
	}
	return e, false
}

// setBy reports whether the old value was set by these managers and not by
// Terraform. That is how a controller's field from before the recorder is known.
func (o *otherWriter) setBy(managers []string, path record.Path) bool {
	return o.setByOthers(path) &&
		slices.ContainsFunc(ownersOf(o.who.before, o.old, o.inOld, path), func(name string) bool { return slices.Contains(managers, name) })
}

// setByOthers reports whether the old value has owners, and Terraform is not among them.
func (o *otherWriter) setByOthers(path record.Path) bool {
	owners := ownersOf(o.who.before, o.old, o.inOld, path)
	return len(owners) > 0 && !slices.ContainsFunc(owners, func(name string) bool { return o.recorder.isTerraform(o.who, name) })
}

// ownersOf names the owners of the value at a path. An absent value has none.
func ownersOf(managers []ownership.Manager, object map[string]any, locator *record.Locator, path record.Path) []string {
	if location, value := locator.Locate(path); value != nil {
		return ownership.ManagersAt(managers, object, location)
	}
	return nil
}

func isRestart(path record.Path) bool {
	return path.Last().Field == restartAnnotation &&
		slices.Equal(path, record.FieldPath("spec", "template", "metadata", "annotations", restartAnnotation))
}

// isControllerField reports whether a rule without paths covers the path.
func isControllerField(subject record.Subject, path record.Path) bool {
	last := len(path) - 1
	switch {
	case last >= 2 && path[last-2].Field == "metadata":
		return slices.Contains([]string{"labels", "annotations", "finalizers"}, path[last-1].Field)
	case subject.Kind == "ServiceAccount" && subject.Group() == "":
		return last == 1 && (path[0].Field == "secrets" || path[0].Field == "imagePullSecrets")
	}
	return path[last].Field == "caBundle" && (subject.Kind == "APIService" || subject.Kind == "CustomResourceDefinition")
}
