package dryrun

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// Admission shows what the cluster would store, and stores nothing.
type Admission interface {
	// DryRunUpdate replaces the content of the live object.
	DryRunUpdate(ctx context.Context, live, object map[string]any) (map[string]any, error)
	// DryRunCreate creates an object, whose name is not that of the live one.
	DryRunCreate(ctx context.Context, object map[string]any) (map[string]any, error)
}

// ErrNoAnswer means that a dry run met a fault, such as an overloaded server or an expired token.
// Unlike a refusal, that says nothing about the object, so no write may be based on it.
var ErrNoAnswer = errors.New("a dry run got no answer")

// Series is the dry runs about one live object. Once one has met a fault, all later ones fail with it.
type Series struct {
	ctx       context.Context //nolint:containedctx // A series lasts for one call.
	admission Admission
	schema    schema.Schema
	live      map[string]any
	fault     error
}

// NewSeries sends nothing yet.
func NewSeries(ctx context.Context, admission Admission, s schema.Schema, live map[string]any) *Series {
	return &Series{ctx: ctx, admission: admission, schema: s, live: live}
}

// Fault returns an error that wraps [ErrNoAnswer] if a dry run has met a fault.
func (s *Series) Fault() error { return s.fault }

// Update asks what the live object would become if its content were replaced by the object's.
func (s *Series) Update(object map[string]any) (*Run, error) {
	sent := InPlaceOf(s.live, object)
	run, err := s.send(sent, func() (map[string]any, error) { return s.admission.DryRunUpdate(s.ctx, s.live, sent) })
	if err == nil {
		run.again = once(func() (*Run, error) { return s.Update(object) })
	}
	return run, err
}

// Create asks what a new object would get. The live object's name is taken, so this creates
// a copy under another name, and puts the real name back wherever the answer has that one.
func (s *Series) Create(object map[string]any) (*Run, error) {
	return s.createAs(CopyName(record.SubjectOf(s.live).Name), object)
}

func (s *Series) createAs(name string, object map[string]any) (*Run, error) {
	subject := record.SubjectOf(s.live)
	realName := strings.NewReplacer(name, subject.Name)
	subject.Name = name
	sent := copyOf(object, subject)
	run, err := s.send(sent, func() (map[string]any, error) {
		answer, err := s.admission.DryRunCreate(s.ctx, sent)
		renamed, _ := replaced(answer, realName).(map[string]any)
		return renamed, err
	})
	if err == nil {
		run.again = once(func() (*Run, error) { return s.createAs(name, object) })
		run.underAnotherName = once(func() (*Run, error) { return s.Create(object) })
	}
	return run, err
}

func (s *Series) send(sent map[string]any, dryRun func() (map[string]any, error)) (*Run, error) {
	if s.fault != nil {
		return nil, s.fault
	}
	answer, err := dryRun()
	if denial.IsFault(err) {
		// The cause is not wrapped, because its status is no answer to the write.
		s.fault = fmt.Errorf("%w: %s", ErrNoAnswer, denial.WithoutValues(err).Error())
		err = s.fault
	}
	if err != nil {
		return nil, err
	}
	run := &Run{Sent: sent, Answer: answer, Made: jsondiff.Diff(s.schema, Content(sent), Content(answer)), byID: map[string]*jsondiff.Change{}}
	for _, c := range run.Made.Changes {
		if !c.IsDefault() {
			run.byID[c.ID] = c
		}
	}
	return run, nil
}

// once returns a function that makes a dry run when it is first called. The result is nil if that has no answer.
func once(dryRun func() (*Run, error)) func() *Run {
	return sync.OnceValue(func() *Run {
		run, _ := dryRun()
		return run
	})
}

// replaced returns a tree with the replacements made in its strings and keys.
func replaced(value any, replacer *strings.Replacer) any {
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, child := range v {
			object[replacer.Replace(name)] = replaced(child, replacer)
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = replaced(element, replacer)
		}
		return list
	case string:
		return replacer.Replace(v)
	}
	return value
}
