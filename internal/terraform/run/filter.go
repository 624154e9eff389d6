package run

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/hooktrail/hooktrail/internal/terraform/accepted"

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

// adapter is a filter with all that it gathers.
type adapter struct {
	filter
	findings summary.Collector
	// accepted is nil unless the run revises it.
	accepted *accepted.File
}

// newAdapter returns the one for a provider that serves this Terraform.
func (o Options) newAdapter(provider install.Type, terraform *client, inPackage bool) (*adapter, error) {
	a, line := &adapter{}, terraform.line
	// A run lists the hidden fields itself, when Terraform has ended.
	explain := inPackage && o.Explain && os.Getenv(findingsVariable) == ""
	if provider == install.Helm {
		a.filter = helm.NewFilter(helm.Options{Heal: o.Heal, NoDryRuns: o.NoDryRuns, RefreshOnly: line.refreshOnly, Explain: explain}, &a.findings)
		return a, nil
	}
	file, err := accepted.Open(accepted.FileName, install.Workspace("."))
	if err != nil {
		return nil, err
	}
	if o.Accept {
		a.accepted = file
	}
	a.filter = kubernetes.NewFilter(kubernetes.Options{
		RepairResourceVersion: !slices.Contains(o.Without, RepairResourceVersion),
		RepairFieldManager:    !slices.Contains(o.Without, RepairFieldManager),
		RepairTokenAccount:    !slices.Contains(o.Without, RepairTokenAccount),
		Mode:                  kubernetes.Mode{NoDryRuns: o.NoDryRuns, Readmit: o.Readmit},
		Accepted:              file, Accept: o.Accept, FullRefresh: o.FullRefresh, Explain: explain, InPackage: inPackage,
		Applies: !inPackage && line.subcommand == "apply", IgnoreChanges: terraform.ignoreChanges,
		SavedPlan: line.savedPlan(), RefreshOnly: line.refreshOnly, NoRefresh: line.noRefresh, GeneratesConfig: line.generatesConfig,
	}, &a.findings)
	return a, nil
}

// saveAccepted says on log what it has written, or why it could not.
func (a *adapter) saveAccepted(log io.Writer) {
	if a.accepted == nil {
		return
	}
	if counts, err := a.accepted.Save(); err != nil {
		fmt.Fprintf(log, "hooktrail: the accepted fields were not written: %v\n", err)
	} else if counts != "" {
		fmt.Fprintf(log, "hooktrail: %s has %s. Review it, and commit it\n", accepted.FileName, counts)
	}
}
