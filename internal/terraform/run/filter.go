package run

import (
	"context"
	"os"
	"slices"

	"github.com/hooktrail/hooktrail/internal/terraform/helm"
	"github.com/hooktrail/hooktrail/internal/terraform/install"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
)

// filter is the adapter for one provider.
type filter interface {
	Intercept(ctx context.Context, provider plugin.Provider, method string, request wire.Message) (wire.Message, error)
	// PlanNeedsRelay reports whether the provider alone would do harm with a change that has been planned.
	PlanNeedsRelay() bool
}

// newFilter returns the adapter for a provider that serves the Terraform with this command line.
func (o Options) newFilter(provider install.Type, line commandLine, inPackage bool, findings *summary.Collector) filter {
	// A run lists the hidden fields itself, when Terraform has ended.
	explain := inPackage && o.Explain && os.Getenv(findingsVariable) == ""
	if provider == install.Helm {
		return helm.NewFilter(helm.Options{Heal: o.Heal, NoDryRuns: o.NoDryRuns, RefreshOnly: line.refreshOnly, Explain: explain}, findings)
	}
	return kubernetes.NewFilter(kubernetes.Options{
		RepairResourceVersion: !slices.Contains(o.Without, RepairResourceVersion),
		RepairFieldManager:    !slices.Contains(o.Without, RepairFieldManager),
		RepairTokenAccount:    !slices.Contains(o.Without, RepairTokenAccount),
		Mode:                  kubernetes.Mode{NoDryRuns: o.NoDryRuns, Readmit: o.Readmit, Remember: o.Remember},
		SavedPlan:             line.savedPlan(), RefreshOnly: line.refreshOnly, InPackage: inPackage, Explain: explain, FullRefresh: o.FullRefresh,
	}, findings)
}
