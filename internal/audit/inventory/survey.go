package inventory

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/record"
)

const (
	// objectsPerPage bounds the memory that whole objects take.
	objectsPerPage = 100
	// mostByName is the number of recorded objects up to which a kind is not listed whole. Among
	// thousands of Helm's Secrets, say, only a few have a record.
	mostByName = 20
)

// source is one version of a kind that has records in it. Their paths refer to that version.
type source struct {
	kind  cluster.Kind
	count int
	// first holds up to mostByName of the objects.
	first []cluster.Ref
}

// survey is where the records are, as far as metadata tells.
type survey struct {
	sources []*source
	objects int
}

func (s *survey) add(client *cluster.Client, object cluster.Listed, r record.Record) {
	kind := servedVersion(client, object.Kind, r)
	i := slices.IndexFunc(s.sources, func(known *source) bool { return known.kind.Resource == kind.Resource })
	if i < 0 {
		i, s.sources = len(s.sources), append(s.sources, &source{kind: kind})
	}
	from := s.sources[i]
	if s.objects, from.count = s.objects+1, from.count+1; from.count <= mostByName {
		from.first = append(from.first, object.Ref)
	}
}

// servedVersion returns the version that a record refers to, if the cluster still has it. Otherwise it returns its choice for the kind.
func servedVersion(client *cluster.Client, listed cluster.Kind, r record.Record) cluster.Kind {
	if kind, err := client.KindOf(r.Object.APIVersion, r.Object.Kind); err == nil {
		return kind
	}
	if kind, err := client.KindNamed(listed.String()); err == nil {
		return kind
	}
	return listed
}

func (s *survey) kinds() []cluster.Kind {
	kinds := make([]cluster.Kind, len(s.sources))
	for i, from := range s.sources {
		kinds[i] = from.kind
	}
	return kinds
}

// pages reads whole objects in order. It only lists, so it needs no right that the scan of metadata did not.
func (s *source) pages(ctx context.Context, client *cluster.Client, scope cluster.Scope, visit func([]unstructured.Unstructured) error) error {
	options := metav1.ListOptions{LabelSelector: scope.Selector, Limit: objectsPerPage}
	if s.count <= mostByName {
		var page []unstructured.Unstructured
		for _, ref := range s.first {
			options.FieldSelector = fields.OneTermEqualSelector("metadata.name", ref.Name).String()
			list, err := client.Objects(s.kind, ref.Namespace).List(ctx, options)
			if err != nil {
				return unreadableError{err}
			}
			page = append(page, list.Items...)
		}
		return visit(page)
	}
	namespace := client.Namespace
	if scope.AllNamespaces || !s.kind.Namespaced {
		namespace = metav1.NamespaceAll
	}
	for more := true; more; more = options.Continue != "" {
		list, err := client.Objects(s.kind, namespace).List(ctx, options)
		// Dry runs may outlast a list's snapshot. The refusal then says how to go on from the same object.
		if resume := resumeAfter(err); resume != "" {
			options.Continue = resume
			list, err = client.Objects(s.kind, namespace).List(ctx, options)
		}
		if err != nil {
			return unreadableError{err}
		}
		if err := visit(list.Items); err != nil {
			return err
		}
		options.Continue = list.GetContinue()
	}
	return nil
}

func resumeAfter(err error) string {
	if status, isStatus := errors.AsType[*apierrors.StatusError](err); isStatus && apierrors.IsResourceExpired(err) {
		return status.ErrStatus.Continue
	}
	return ""
}

// unreadableError leaves a gap in the report, where any other error ends it.
type unreadableError struct{ error }
