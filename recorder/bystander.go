package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

const (
	restartAnnotation = "kubectl.kubernetes.io/restartedAt"
	restartUser       = "kubectl rollout restart"
	// mostVouched bounds the ownership look-ups of one write. No record holds more.
	mostVouched = record.MaxSize / 64
)

// bystander is the author of every write that is not Terraform's. Its changes
// are drift unless the policy knows it as a controller.
type bystander struct {
	recorder  *Recorder
	who       writer
	user      string
	subject   record.Subject
	rules     []rule
	old, sent map[string]any
	inOld     *record.Locator
	inSent    *record.Locator
	asked     int
}

func (r *Recorder) bystander(w Write, who writer, subject record.Subject, old, sent map[string]any) *bystander {
	b := &bystander{
		recorder: r, who: who, user: w.User, subject: subject,
		old: old, sent: sent, inOld: record.NewLocator(old), inSent: record.NewLocator(sent),
	}
	for _, candidate := range r.rules {
		if candidate.names(w.User) && candidate.coversKind(subject) && !ownership.IsHandTool(w.FieldManager) {
			b.rules = append(b.rules, candidate)
		}
	}
	return b
}

func (*bystander) drifts() bool { return true }

func (b *bystander) vouch(c change) (record.Entry, bool) {
	e := record.Entry{By: record.Controller, Evidence: record.Observed, User: b.user}
	if isRestart(c.path) {
		e.Op, e.User = record.Added, restartUser
		return e, c.pinned != nil && c.pinned.Op == record.Added || c.pinned == nil && (c.before == nil || b.setByOthers(c.path))
	}
	if b.asked++; len(b.rules) == 0 || b.asked > mostVouched {
		return e, false
	}
	owners := ownersOf(b.who.all, b.sent, b.inSent, c.path)
	if c.after != nil && slices.ContainsFunc(owners, ownership.IsHandTool) {
		return e, false
	}
	for _, r := range b.rules {
		switch {
		case r.coversPath(c.path):
			if c.pinned == nil && c.before != nil && b.setBy(owners, c.path) {
				e.Op = record.Added
			}
			return e, true
		case len(r.paths) > 0 || !isControllersOwn(b.subject, c.path):
		case c.pinned != nil:
			if c.pinned.Op == record.Added && c.pinned.By == record.Controller && r.names(c.pinned.User) {
				return e, true
			}
		case c.before == nil || b.setBy(owners, c.path):
			e.Op = record.Added
			return e, true
		}
	}
	return e, false
}

// setBy reports whether the old value was set by these managers and not by
// Terraform. That is how a controller's field from before the recorder is known.
func (b *bystander) setBy(managers []string, path record.Path) bool {
	return b.setByOthers(path) &&
		slices.ContainsFunc(ownersOf(b.who.before, b.old, b.inOld, path), func(name string) bool { return slices.Contains(managers, name) })
}

// setByOthers reports whether the old value has owners, and Terraform is not among them.
func (b *bystander) setByOthers(path record.Path) bool {
	owners := ownersOf(b.who.before, b.old, b.inOld, path)
	return len(owners) > 0 && !slices.ContainsFunc(owners, func(name string) bool { return b.recorder.isTerraform(b.who, name) })
}

func ownersOf(managers []ownership.Manager, object map[string]any, locator *record.Locator, path record.Path) []string {
	location, value := locator.Locate(path)
	var names []string
	for _, m := range managers {
		if value != nil && ownership.ClaimOf(m).At(object, location).Any() {
			names = append(names, m.Name)
		}
	}
	return names
}

func isRestart(path record.Path) bool {
	return path.Last().Field == restartAnnotation &&
		slices.Equal(path, record.FieldPath("spec", "template", "metadata", "annotations", restartAnnotation))
}

// isControllersOwn reports whether any known controller may put something at the path.
func isControllersOwn(subject record.Subject, path record.Path) bool {
	last := len(path) - 1
	switch {
	case last >= 2 && path[last-2].Field == "metadata":
		return slices.Contains([]string{"labels", "annotations", "finalizers"}, path[last-1].Field)
	case subject.Kind == "ServiceAccount" && subject.Group() == "":
		return last == 1 && (path[0].Field == "secrets" || path[0].Field == "imagePullSecrets")
	}
	return path[last].Field == "caBundle" && (subject.Kind == "APIService" || subject.Kind == "CustomResourceDefinition")
}

// pinScaling records replicas that a controller set through /scale.
func (r *Recorder) pinScaling(pinned *pins, who writer, subject record.Subject, object map[string]any) *pins {
	for _, m := range who.all {
		if m.Subresource != "scale" || !ownership.ClaimOf(m).Field("spec").Field("replicas").Any() {
			continue
		}
		path := record.FieldPath("spec", "replicas")
		location, replicas := record.NewLocator(object).Locate(path)
		allowed := slices.ContainsFunc(r.rules, func(candidate rule) bool {
			return slices.Contains(candidate.ScaleManagers, m.Name) && candidate.coversKind(subject) && candidate.coversPath(path)
		})
		if !allowed || replicas == nil {
			continue
		}
		if pinned == nil {
			pinned = &pins{}
		}
		if at := pinned.at(location); at.entry == nil && at.drift == nil {
			at.entry = &pin{fresh: true, Entry: record.Entry{Op: record.Changed, By: record.Controller, Evidence: record.Inferred, User: m.Name}}
		}
	}
	return pinned
}
