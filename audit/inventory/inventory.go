// Package inventory lists the recorded fields of many objects, from their metadata alone.
package inventory

import (
	"context"
	"fmt"

	"github.com/hooktrail/hooktrail/audit"
	"github.com/hooktrail/hooktrail/audit/auditlog"
	"github.com/hooktrail/hooktrail/audit/cluster"
	"github.com/hooktrail/hooktrail/record"
)

// Row is one recorded field of one object.
type Row struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	audit.Field
	// Digest is the record's digest of the injected value.
	Digest string `json:"digest,omitempty"`
}

// Options say what to list.
type Options struct {
	Scope cluster.Scope
	// RiskyOnly leaves out fields without a risk.
	RiskyOnly bool
	// ReadLog, if set, feeds audit logs to a tracker. Rows are then held back until it returns.
	ReadLog func(*auditlog.Tracker) error
}

// List calls emit for each row, and returns what could not be read.
func List(ctx context.Context, client *cluster.Client, options Options, emit func(Row) error) ([]cluster.Gap, error) {
	var tracker auditlog.Tracker
	var held []*Row
	var unreadable []cluster.Gap
	gaps, err := client.Scan(ctx, options.Scope, func(object cluster.Listed) error {
		r, err := object.Record()
		switch {
		case err != nil:
			unreadable = append(unreadable, cluster.Gap{What: object.String(), Reason: err.Error()})
		case r.Omitted > 0:
			unreadable = append(unreadable, cluster.Gap{What: object.String(), Reason: fmt.Sprintf("%d more fields did not fit into its record", r.Omitted)})
		}
		for _, e := range r.Entries {
			switch row := rowOf(r.Object.APIVersion, object.Ref, e); {
			case options.RiskyOnly && len(row.Risks) == 0:
			case options.ReadLog != nil:
				tracker.Watch(object.Ref, e, &row.Origin)
				held = append(held, row)
			default:
				if err := emit(*row); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil && options.ReadLog != nil {
		err = options.ReadLog(&tracker)
	}
	for i := 0; err == nil && i < len(held); i++ {
		err = emit(*held[i])
	}
	return append(gaps, unreadable...), err
}

func rowOf(apiVersion string, object cluster.Ref, e record.Entry) *Row {
	return &Row{
		APIVersion: apiVersion, Kind: object.Kind.Name, Namespace: object.Namespace, Name: object.Name,
		Field: audit.FieldOf(e), Digest: e.Digest,
	}
}
