// Package explain shows one object with its injected fields marked.
package explain

import (
	"context"
	"fmt"

	"github.com/hooktrail/hooktrail/audit"
	"github.com/hooktrail/hooktrail/audit/auditlog"
	"github.com/hooktrail/hooktrail/audit/cluster"
	"github.com/hooktrail/hooktrail/audit/internal/tree"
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

	// location is shorter than the path if the field's element is gone.
	location record.Location
	depth    int
}

// Object explains an object in the cluster. If readLog is set, it is asked to name the webhooks.
func Object(ctx context.Context, client *cluster.Client, ref cluster.Ref, readLog func(*auditlog.Tracker) error) (Explanation, error) {
	object, err := client.Get(ctx, ref)
	if err != nil {
		return Explanation{}, err
	}
	explanation, entries := explain(object)
	if readLog == nil {
		return explanation, nil
	}
	var tracker auditlog.Tracker
	for i, e := range entries {
		tracker.Watch(ref, e, &explanation.Fields[i].Origin)
	}
	return explanation, readLog(&tracker)
}

func explain(object map[string]any) (Explanation, []record.Entry) {
	x := Explanation{Object: tree.Presentable(object), Fields: []Field{}}
	r, err := cluster.RecordOf(object)
	switch {
	case err != nil:
		x.Notes = append(x.Notes, fmt.Sprintf("The record cannot be read, so nothing is hidden from Terraform: %v.", err))
	case record.Text(object) == "":
		x.Notes = append(x.Notes, "No record: nothing was injected, Terraform does not manage the object, or it predates the recorder (see `hooktrail adopt`).")
	case r.Version == 0:
		x.Notes = append(x.Notes, "The record was copied from another object, and means nothing here.")
	case r.Omitted > 0:
		x.Notes = append(x.Notes, fmt.Sprintf("%d more fields did not fit into the record.", r.Omitted))
	}
	for _, f := range r.Check(object, nil) {
		x.Fields = append(x.Fields, Field{Field: audit.FieldOf(f.Entry), State: f.State, location: f.Location, depth: len(f.Path)})
	}
	return x, r.Entries
}
