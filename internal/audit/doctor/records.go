package doctor

import (
	"context"
	"fmt"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/curate"
	"github.com/hooktrail/hooktrail/internal/controllers"
)

// maxTried bounds the objects that are tried, since each costs a read and a dry run.
const maxTried = 100

// unrecorded counts Terraform's objects without a record, and names the first of them.
type unrecorded struct {
	count int
	first []cluster.Ref
}

func (u *unrecorded) add(ref cluster.Ref) {
	if ref.Kind.Resource.Group == controllers.AdmissionGroup {
		return // These never hold a record.
	}
	if u.count++; u.count <= maxTried {
		u.first = append(u.first, ref)
	}
}

// checkRecords counts the objects that have injections and no record. Most objects
// without a record simply have no injection, and only a dry run tells the two apart.
func (d *doctor) checkRecords(ctx context.Context, s survey) {
	d.check = "records"
	if s.err != nil {
		d.find(Warning, mayList, "Not checked: %v", s.err)
		return
	}
	adopter := curate.NewAdopter(ctx, d.client)
	var injected []cluster.Ref
	var failures []error
	for i, ref := range s.unrecorded.first {
		if s.scope.Progress != nil {
			s.scope.Progress(fmt.Sprintf("Trying object %d of %d without a record", i+1, len(s.unrecorded.first)))
		}
		if p, err := adopter.Propose(ctx, ref); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", ref, err))
		} else if p.HasInjections() {
			injected = append(injected, ref)
		}
	}
	const blindSpot = "Rewritten values and additions to lists without keys are not seen."
	if len(injected) > 0 {
		d.find(Warning, "The audit misses them. `hooktrail adopt --all` records them; plans under `hooktrail run` do not need that.",
			"Terraform's objects with injections and no record: at least %d, such as %s. %s", len(injected), injected[0], blindSpot)
	}
	if len(failures) > 0 {
		d.find(Warning, "`hooktrail adopt --all --dry-run` gives the reason for each.",
			"Objects without a record that could not be checked for injections: %d, such as %v", len(failures), failures[0])
	}
	if s.unrecorded.count > maxTried {
		d.find(Warning, "Narrow the search with -n or -l, or try them all with `hooktrail adopt --all --dry-run`.",
			"Only the first %d of Terraform's %d objects without a record were checked for injections.", maxTried, s.unrecorded.count)
	}
	if s.unrecorded.count == 0 {
		d.otherwiseOK("No object of Terraform's that was listed in %s lacks a record.", d.client.Describe(s.scope))
	}
	d.otherwiseOK("Terraform's objects without a record in %s: %d, and none has a field that admission adds today. %s",
		d.client.Describe(s.scope), s.unrecorded.count, blindSpot)
}
