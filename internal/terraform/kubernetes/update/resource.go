// Package update decides what Terraform sees of an object, and what an update
// sends. It works on JSON objects and one [Memory], and reaches the cluster only
// through [Admission] and [Cluster].
//
// An injection is a difference between the object that Terraform sent and the one
// that is stored. Three kinds of evidence explain one:
//
//	the object's record          Resource.Evidence
//	the answer to our own write  Resource.Remember, then Resource.Evidence
//	a dry run today              Resource.AskAdmission
//
// An update lifts the explained injections off the live object, applies Terraform's
// change to get the intent, and lays back those that admission would not make again:
// see [Update].
package update

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/controllers"
)

// Style is how a resource writes its object.
type Style int

const (
	// Typed resources patch or replace the object.
	Typed Style = iota
	// Manifest resources apply the whole object server-side.
	Manifest
	// Part resources apply a few keys of somebody else's object.
	Part
)

// Resource is one Terraform resource.
type Resource struct {
	Style Style
	// Manager is the field manager of its writes.
	Manager string
	Memory  Memory
	// Configured is what the configuration itself sets, false, 0 and "" included.
	Configured map[string]any
	// Applied is what state says was last sent. It is needed for a part, a custom resource and a webhook configuration.
	Applied map[string]any
	// PublishedRules returns the rules of the recorder's policy. DeclaresQuantity reports whether
	// a custom resource has a quantity in the field with these names. Both may be nil, or slow.
	PublishedRules   func() []controllers.Rule
	DeclaresQuantity func(fieldNames []string) bool
	// Computed reports whether Terraform accepts any value in the field with these
	// names while the configuration leaves it unset. Nil means no field.
	Computed func(fieldNames []string) bool
	// MayBeUnapplied is true if plain Terraform wrote the state of a typed resource or a part. After a failed apply, that holds the planned values.
	MayBeUnapplied bool
	// WriteOnly is true for a Secret whose data must leave no trace in state.
	WriteOnly bool
}

// Admission shows what the cluster would store, and stores nothing. An error that
// is an API status of 400, 403 or 422 is an answer: the object is refused. Any
// other error says nothing about the object.
type Admission interface {
	// DryRunUpdate replaces the content of the live object.
	DryRunUpdate(ctx context.Context, live, object map[string]any) (map[string]any, error)
	// DryRunCreate creates the object under another name that starts like its own.
	DryRunCreate(ctx context.Context, object map[string]any) (map[string]any, error)
}

// Cluster reads and writes one object. Errors are as for [Admission]. A write whose
// resourceVersion is not the stored one fails with a conflict.
type Cluster interface {
	Admission
	Get(ctx context.Context) (map[string]any, error)
	// Update replaces the content of the live object, if that is still the stored version.
	Update(ctx context.Context, live, object map[string]any) (map[string]any, error)
	Apply(ctx context.Context, object map[string]any, options ApplyOptions) (map[string]any, error)
}

// ApplyOptions are those of a server-side apply.
type ApplyOptions struct{ Force, DryRun bool }

// IsRefusal reports whether the cluster has judged a write and will not have it.
func IsRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err)
}
