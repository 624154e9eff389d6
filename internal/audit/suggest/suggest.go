// Package suggest turns records into settings of the unmodified provider, for
// runs that `hooktrail run` cannot wrap.
package suggest

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/tfnames"
	"github.com/hooktrail/hooktrail/record"
)

const (
	manifestType = "kubernetes_manifest"
	parallelGets = 8
)

// Suggestions are settings for a whole state.
type Suggestions struct {
	// Gaps are resources whose object or record could not be read.
	Gaps []cluster.Gap

	// ignored holds the provider's keys under "labels" and "annotations".
	ignored map[string][]string
	blocks  []*block
}

// block is one resource block. All its instances share its settings.
type block struct {
	module, resourceType, name string
	// kept are the computed_fields that apply already.
	kept     []string
	settings []setting
	notes    []string
}

// setting is one element of ignore_changes or computed_fields.
type setting struct {
	path string
	// whole is true if it also covers fields that were not injected.
	whole   bool
	reasons []string
}

// instance is a resource together with its object in the cluster.
type instance struct {
	resource
	ref    cluster.Ref
	object map[string]any
	err    error
}

// For reads the record of each resource in a state.
func For(ctx context.Context, client *cluster.Client, state State) (*Suggestions, error) {
	var instances []*instance
	var gets errgroup.Group
	gets.SetLimit(parallelGets)
	kinds := typedKinds(client)
	for _, r := range state.resources {
		in := &instance{resource: r}
		if in.ref, in.err = r.ref(client, kinds); in.err == nil && in.ref.Name == "" {
			continue
		}
		instances = append(instances, in)
		gets.Go(func() error {
			if in.err == nil {
				in.object, in.err = client.Get(ctx, in.ref)
			}
			return ctx.Err()
		})
	}
	if err := gets.Wait(); err != nil {
		return nil, err
	}
	s := &Suggestions{ignored: map[string][]string{}}
	inspector, shapes := inspect.For(ctx, client), &shapes{client: client, known: map[string]shape{}}
	for _, in := range instances {
		switch err := s.add(in, inspector, shapes); {
		case apierrors.IsNotFound(err):
			s.Gaps = append(s.Gaps, cluster.Gap{What: in.Address, Reason: "not in this cluster"})
		case err != nil:
			s.Gaps = append(s.Gaps, cluster.Gap{What: in.Address, Reason: err.Error()})
		}
	}
	return s, nil
}

var versionSuffix = regexp.MustCompile(`_v\d+(beta\d+)?$`)

// typedKinds indexes the built-in kinds by their names as [tfnames.Squash] spells them.
func typedKinds(client *cluster.Client) map[string]cluster.Kind {
	kinds := map[string]cluster.Kind{}
	for _, kind := range client.Recordable() {
		group := kind.Resource.Group
		builtIn := !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
		if _, taken := kinds[tfnames.Squash(kind.Name)]; builtIn && !taken {
			kinds[tfnames.Squash(kind.Name)] = kind
		}
	}
	return kinds
}

// ref names the resource's object. The name is empty for resources that are not a whole object.
func (r resource) ref(client *cluster.Client, kinds map[string]cluster.Kind) (cluster.Ref, error) {
	if r.Type == manifestType {
		manifest, _ := r.Values["manifest"].(map[string]any)
		subject := record.SubjectOf(manifest)
		kind, err := client.KindOf(subject.APIVersion, subject.Kind)
		return client.Ref(kind, subject.Namespace, subject.Name), err
	}
	name := strings.TrimPrefix(strings.TrimPrefix(versionSuffix.ReplaceAllString(r.Type, ""), "kubernetes_"), "default_")
	kind, isObject := kinds[tfnames.Squash(name)]
	metadata, _ := r.Values["metadata"].([]any)
	if !isObject || len(metadata) != 1 {
		return cluster.Ref{}, nil
	}
	subject := record.SubjectOf(map[string]any{"metadata": metadata[0]})
	return client.Ref(kind, subject.Namespace, subject.Name), nil
}

func (s *Suggestions) add(in *instance, inspector inspect.Inspector, shapes *shapes) error {
	if in.err != nil {
		return in.err
	}
	r, err := record.DecodeFor(record.SubjectOf(in.object), record.Text(in.object))
	if err != nil {
		return err
	}
	b := s.blockOf(in.resource)
	if in.Type == manifestType && r.Version == 0 && jsondiff.At(in.Values["manifest"], record.FieldPath("metadata", "annotations")) != nil {
		b.note("has no record, because a plain apply of a manifest with annotations gets none. `hooktrail preview` shows what webhooks do to it")
	}
	for _, f := range inspector.Object(in.object, r) {
		if f.State == record.Differs {
			b.note(fmt.Sprintf("has had %s changed since its injection. That is drift, so nothing is suggested for it", f.Path))
		} else if in.Type != manifestType {
			s.addTyped(b, in, f.Finding)
		} else if err := b.addComputed(in, f.Finding, shapes); err != nil {
			return err
		}
	}
	if in.Tainted && len(b.settings) > 0 {
		b.note("is tainted, perhaps because an injection failed its creation. The next apply replaces it, unless you run `terraform untaint`")
	}
	return nil
}

func (s *Suggestions) blockOf(r resource) *block {
	// A block's instances follow each other, except across the instances of a module.
	for _, b := range slices.Backward(s.blocks) {
		if b.module == r.module && b.resourceType == r.Type && b.name == r.Name {
			return b
		}
	}
	b := &block{module: r.module, resourceType: r.Type, name: r.Name}
	s.blocks = append(s.blocks, b)
	return b
}

func (b *block) note(text string) { b.notes = appendNew(b.notes, text) }

// set adds a setting, and folds narrower ones into those that cover them.
func (b *block) set(path string, whole bool, f record.Finding) {
	next := setting{path, whole, []string{fmt.Sprintf("%s was %s by a %s", f.Path, f.Op, f.By)}}
	for i := range b.settings {
		if old := &b.settings[i]; covers(old.path, path) {
			old.whole, old.reasons = old.whole || whole, appendNew(old.reasons, next.reasons[0])
			return
		}
	}
	b.settings = slices.DeleteFunc(b.settings, func(old setting) bool {
		if covers(path, old.path) {
			next.whole, next.reasons = true, slices.Concat(old.reasons, next.reasons)
		}
		return covers(path, old.path)
	})
	b.settings = append(b.settings, next)
}

// covers reports whether one attribute path is the other, or leads to it.
func covers(outer, inner string) bool {
	rest, found := strings.CutPrefix(inner, outer)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}
