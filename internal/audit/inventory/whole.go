package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/auditlog"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/audit/trial"
	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// parallelObjects is how many objects are in dry runs at once.
const parallelObjects = 4

// examination is a run over whole objects. Metadata tells it first which kinds have records, and what to look for in a log.
type examination struct {
	Options
	client *cluster.Client
	survey
	logged         map[injection]*logged
	inspector      inspect.Inspector
	runner, tracer trial.Runner
	// managers is set if their objects are examined even without a record.
	managers []string
	done     int
}

// injection is one injected value of one object.
type injection struct {
	object     string
	id, digest string
}

func injectionOf(object cluster.Ref, e record.Entry) injection {
	return injection{object.Kind.String() + " " + object.Namespace + "/" + object.Name, e.ID(), e.Digest}
}

// logged is what the audit log says of an injection.
type logged struct {
	origin   audit.Origin
	replaced any
}

func listWhole(ctx context.Context, client *cluster.Client, options Options, emit func(Row) error) (gaps []cluster.Gap, err error) {
	x := &examination{
		Options: options, client: client, logged: map[injection]*logged{},
		inspector: inspect.For(ctx, client), runner: trial.NewRunner(client, cmp.Or(options.QPS, DefaultQPS)),
	}
	if x.Stale {
		x.managers = x.inspector.Managers()
	}
	if gaps, err = x.prepare(ctx); err != nil {
		return gaps, err
	}
	if x.Trace && x.objects > 0 {
		var removeProbes func() error
		x.tracer, removeProbes, err = x.runner.Tracing(ctx, x.kinds())
		defer func() { err = errors.Join(err, removeProbes()) }()
		if err != nil {
			return gaps, err
		}
	}
	for _, from := range x.sources {
		err := from.pages(ctx, client, x.Scope, func(page []unstructured.Unstructured) error { return x.examinePage(ctx, from.kind, page, emit) })
		if _, isGap := errors.AsType[unreadableError](err); isGap && ctx.Err() == nil {
			gaps = append(gaps, cluster.Gap{What: from.kind.String(), Reason: "unavailable: " + err.Error()})
		} else if err != nil {
			return gaps, err
		}
	}
	return gaps, nil
}

func (x *examination) prepare(ctx context.Context) ([]cluster.Gap, error) {
	var tracker auditlog.Tracker
	gaps, err := scanRecords(ctx, x.client, x.Scope, x.managers, func(object cluster.Listed, r record.Record) error {
		findings := x.inspector.Metadata(object, r)
		if !slices.ContainsFunc(findings, x.isWanted) && !x.mayLack(object.Kind, object.Metadata.ManagedFields) {
			return nil
		}
		if x.add(x.client, object, r); x.ReadLog != nil {
			for _, f := range findings {
				l := &logged{}
				x.logged[injectionOf(object.Ref, f.Entry)] = l
				tracker.WatchReplaced(object.Ref, f.Entry, &l.origin, &l.replaced)
			}
		}
		return nil
	})
	if err == nil && x.ReadLog != nil {
		err = x.ReadLog(&tracker)
	}
	return gaps, err
}

func (x *examination) isWanted(f inspect.Finding) bool {
	return !x.RiskyOnly || len(audit.RisksOf(f.Entry)) > 0
}

// mayLack reports whether to ask which injections an object lacks.
func (x *examination) mayLack(kind cluster.Kind, entries []metav1.ManagedFieldsEntry) bool {
	return kind.Resource.Group != controllers.AdmissionGroup && slices.ContainsFunc(entries, func(m metav1.ManagedFieldsEntry) bool {
		return ownership.MatchesManager(x.managers, m.Manager)
	})
}

func (x *examination) examinePage(ctx context.Context, kind cluster.Kind, page []unstructured.Unstructured, emit func(Row) error) error {
	rows := make([][]*Row, len(page))
	var objects errgroup.Group
	objects.SetLimit(parallelObjects)
	for i, item := range page {
		r, _ := inspect.RecordOf(x.client, item.Object) // The scan of metadata has named the damaged ones.
		if servedVersion(x.client, kind, r).Resource != kind.Resource {
			continue
		}
		findings := x.inspector.Object(item.Object, r)
		mayLack := x.mayLack(kind, item.GetManagedFields())
		if !slices.ContainsFunc(findings, x.isWanted) && !mayLack {
			continue
		}
		objects.Go(func() error {
			ref := cluster.Ref{Kind: kind, Namespace: item.GetNamespace(), Name: item.GetName()}
			rows[i] = x.examine(ctx, ref, item.Object, findings, mayLack)
			return context.Cause(ctx)
		})
		if x.done++; x.Scope.Progress != nil {
			x.Scope.Progress(fmt.Sprintf("Examining object %d of %d", min(x.done, x.objects), x.objects))
		}
	}
	err := objects.Wait()
	for _, row := range slices.Concat(rows...) {
		if err == nil {
			err = emit(*row)
		}
	}
	return err
}

func (x *examination) examine(ctx context.Context, ref cluster.Ref, object map[string]any, findings []inspect.Finding, mayLack bool) []*Row {
	for i, f := range findings {
		if l := x.logged[injectionOf(ref, f.Entry)]; l != nil {
			findings[i].Origin, findings[i].Detail.Replaced = l.origin, l.replaced
		}
	}
	inspect.Recover(object, findings)
	if x.Trace {
		x.tracer.Name(ctx, ref, object, findings)
	}
	if x.Stale {
		x.runner.MarkStale(ctx, ref, object, findings)
	}
	var rows []*Row
	for _, f := range findings {
		if !x.isWanted(f) {
			continue
		}
		detail := f.WithoutValues()
		if x.Values {
			detail = f.WithValues(object)
		}
		row := rowOf(ref.Kind.APIVersion(), ref, f, detail)
		switch value := jsondiff.At(object, f.Path); {
		case f.Superseded:
			row.successor = value
		case f.State == record.Matches && row.Mirror == "":
			row.Mirror = record.MirrorSum(f.Path, f.Detail.Replaced, value) // An adopted entry may have none.
		}
		rows = append(rows, row)
	}
	// Helm keeps each revision in a Secret, which nobody would want to update.
	if mayLack && object["type"] != "helm.sh/release.v1" {
		for _, f := range x.runner.Lacking(ctx, ref, object, findings) {
			if x.isWanted(f) {
				rows = append(rows, rowOf(ref.Kind.APIVersion(), ref, f, f.Detail))
			}
		}
	}
	for _, row := range rows {
		row.InRelease = jsondiff.At(object, record.FieldPath("metadata", "annotations", "meta.helm.sh/release-name")) != nil
	}
	return rows
}
