// Package explain shows one object with its injected fields marked.
package explain

import (
	"context"
	"errors"
	"fmt"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/auditlog"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/audit/trial"
	"github.com/hooktrail/hooktrail/record"
)

// Explanation is an object and what its record says.
type Explanation struct {
	// Object lacks its record and managedFields, and a Secret's values are masked.
	Object map[string]any `json:"object"`
	Fields []Field        `json:"fields"`
	// Notes say why fields may be missing.
	Notes []string `json:"notes,omitempty"`
}

// Field is a recorded field, checked against the object.
type Field struct {
	audit.Field
	State record.State `json:"state"`
	audit.Detail

	// location is shorter than the path if the field's element is gone.
	location record.Location
	depth    int
}

// Options say where to learn which webhook made a field, and what it replaced.
type Options struct {
	// ReadLog, if set, feeds audit logs to a tracker.
	ReadLog func(*auditlog.Tracker) error
	// Trace registers probes, and makes dry runs.
	Trace bool
}

// Object explains an object in the cluster.
func (o Options) Object(ctx context.Context, client *cluster.Client, ref cluster.Ref) (_ Explanation, err error) {
	object, err := client.Get(ctx, ref)
	if err != nil {
		return Explanation{}, err
	}
	r, unreadable := inspect.RecordOf(client, object)
	findings := inspect.For(ctx, client).Object(object, r)
	if o.ReadLog != nil {
		var tracker auditlog.Tracker
		for i, f := range findings {
			tracker.WatchReplaced(ref, f.Entry, &findings[i].Origin, &findings[i].Detail.Replaced)
		}
		if err := o.ReadLog(&tracker); err != nil {
			return Explanation{}, err
		}
	}
	inspect.Recover(object, findings)
	if o.Trace && len(findings) > 0 {
		if err := trace(ctx, client, object, findings); err != nil {
			return Explanation{}, err
		}
	}
	x := explanationOf(object, r, unreadable, findings)
	if record.Text(object) == "" {
		x.Notes = append(x.Notes, "No record: "+installation.WhyNoRecord(ctx, client, ref, object))
	}
	return x, nil
}

func trace(ctx context.Context, client *cluster.Client, object map[string]any, findings []inspect.Finding) (err error) {
	subject := record.SubjectOf(object)
	kind, err := client.KindOf(subject.APIVersion, subject.Kind)
	if err != nil {
		return err
	}
	tracer, removeProbes, err := trial.NewRunner(client, trial.DefaultQPS).Tracing(ctx, []cluster.Kind{kind})
	if err == nil {
		tracer.Name(ctx, client.Ref(kind, subject.Namespace, subject.Name), object, findings)
	}
	return errors.Join(err, context.Cause(ctx), removeProbes())
}

func explanationOf(object map[string]any, r record.Record, unreadable error, findings []inspect.Finding) Explanation {
	x := Explanation{Object: audit.Presentable(object), Fields: []Field{}}
	switch {
	case unreadable != nil:
		x.Notes = append(x.Notes, fmt.Sprintf("The record cannot be read, so nothing is hidden from Terraform: %v.", unreadable))
	case r.Version == 0 && record.Text(object) != "":
		x.Notes = append(x.Notes, "The record was copied from another object, and means nothing here.")
	case r.Omitted > 0:
		x.Notes = append(x.Notes, fmt.Sprintf("%d more fields did not fit into the record.", r.Omitted))
	}
	for _, f := range findings {
		x.Fields = append(x.Fields, Field{Field: f.Field(), State: f.State, Detail: f.WithValues(object), location: f.Location, depth: len(f.Path)})
	}
	return x
}
