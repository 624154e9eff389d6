// Package inventory lists the recorded fields of many objects.
package inventory

import (
	"context"
	"fmt"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/auditlog"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/audit/trial"
	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/record"
)

// Row is one recorded field of one object.
type Row struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	audit.Field
	// Digest is the record's digest of the injected value, and Mirror that of the registry to which it moves an image.
	Digest string `json:"digest,omitempty"`
	Mirror string `json:"mirror,omitempty"`
	// State is [record.Differs] if the field no longer matches, and else empty.
	State record.State `json:"state,omitempty"`
	audit.Detail

	// InRelease is true for an object of a Helm release.
	InRelease bool `json:"-"`

	// successor is the value that a write of Terraform's has brought without the recorder's noting it.
	successor any
}

// Object names the row's object.
func (r Row) Object() record.Subject {
	return record.Subject{APIVersion: r.APIVersion, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
}

// Options say what to list. Without Verify, Values, Stale and Trace, only metadata is read.
type Options struct {
	Scope cluster.Scope
	// RiskyOnly leaves out fields without a risk.
	RiskyOnly bool
	// ReadLog, if set, feeds audit logs to a tracker. Rows are then held back until it returns.
	ReadLog func(*auditlog.Tracker) error

	// Verify checks each entry against the whole object, which finds edits that the recorder did not see. The others imply it.
	Verify bool
	// Values fills in each row's values.
	Values bool
	// Stale asks by dry runs whether admission would still make each injection, and Trace which webhook does.
	Stale, Trace bool
	// QPS bounds the dry runs in a second. Zero means [DefaultQPS].
	QPS float32
}

// DefaultQPS is the default of [Options.QPS].
const DefaultQPS = trial.DefaultQPS

// List calls emit for each row, and returns what could not be read.
func List(ctx context.Context, client *cluster.Client, options Options, emit func(Row) error) ([]cluster.Gap, error) {
	if options.Verify || options.Values || options.Stale || options.Trace {
		return listWhole(ctx, client, options, emit)
	}
	var tracker auditlog.Tracker
	var held []*Row
	inspector := inspect.For(ctx, client)
	gaps, err := scanRecords(ctx, client, options.Scope, nil, func(object cluster.Listed, r record.Record) error {
		for _, f := range inspector.Metadata(object, r) {
			switch row := rowOf(r.Object.APIVersion, object.Ref, f, f.Detail); {
			case options.RiskyOnly && len(row.Risks) == 0:
			case options.ReadLog != nil:
				tracker.Watch(object.Ref, f.Entry, &row.Origin)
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
	return gaps, err
}

// scanRecords visits each object in scope whose record lists something, or that one of the managers has written.
// Damaged and incomplete records are among the gaps.
func scanRecords(ctx context.Context, client *cluster.Client, scope cluster.Scope, managers []string, visit func(cluster.Listed, record.Record) error) ([]cluster.Gap, error) {
	var unreadable []cluster.Gap
	gaps, err := client.Scan(ctx, scope, func(object cluster.Listed) error {
		r, err := inspect.RecordOfListed(client, object)
		switch {
		case err != nil:
			unreadable = append(unreadable, cluster.Gap{What: object.String(), Reason: err.Error()})
		case r.Omitted > 0:
			unreadable = append(unreadable, cluster.Gap{What: object.String(), Reason: fmt.Sprintf("%d more fields did not fit into its record", r.Omitted)})
		}
		if len(r.Entries)+len(r.Tampered) == 0 && !object.HasManager(managers) {
			return nil
		}
		return visit(object, r)
	})
	return append(gaps, unreadable...), err
}

func rowOf(apiVersion string, object cluster.Ref, f inspect.Finding, detail audit.Detail) *Row {
	row := &Row{
		APIVersion: apiVersion, Kind: object.Kind.Name, Namespace: object.Namespace, Name: object.Name,
		Field: f.Field(), Digest: f.Digest, Mirror: f.Mirror, Detail: detail,
	}
	if f.State == record.Differs {
		row.State = record.Differs
	}
	return row
}

// WhyEmpty says why nothing in scope has a record, and what to do. It returns "" if Terraform has no object without one.
func WhyEmpty(ctx context.Context, client *cluster.Client, scope cluster.Scope) string {
	in, unknown := installation.Find(ctx, client)
	namespace, flag := client.Namespace, "-n "+client.Namespace
	if scope.AllNamespaces {
		namespace, flag = "", "-A"
	}
	unrecorded := 0
	scope.Progress = nil
	_, _ = client.Scan(ctx, scope, func(object cluster.Listed) error { // The audit has named what cannot be read.
		if object.HasManager(in.Managers()) && object.Metadata.Annotations[record.Annotation] == "" && object.Kind.Resource.Group != controllers.AdmissionGroup {
			unrecorded++
		}
		return nil
	})
	var sentences []string
	if why := in.WhyNotRecording(ctx, client, namespace); unknown == nil && why != "" {
		sentences = append(sentences, why)
	}
	if unrecorded > 0 {
		sentences = append(sentences, fmt.Sprintf("%d of Terraform's objects have no record yet. With the recorder running, `hooktrail adopt --all %s` records what was injected into them.", unrecorded, flag))
	}
	return strings.Join(sentences, " ")
}
