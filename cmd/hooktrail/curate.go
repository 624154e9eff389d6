package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
	"github.com/hooktrail/hooktrail/record"
)

// curateFlags are what adopt and forget share: which objects, and whether to write.
type curateFlags struct {
	*cobra.Command
	scope            cluster.Scope
	all, yes, dryRun bool
}

func addCurateFlags(cmd *cobra.Command) *curateFlags {
	f := &curateFlags{Command: cmd}
	addScopeFlags(cmd, &f.scope)
	cmd.Flags().BoolVar(&f.all, "all", false, "Take every object in the namespace, or in the cluster with -A")
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "Write without asking")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "Show what would be written, and write nothing")
	return f
}

// objects returns the named objects or, with --all or -l, those that search finds.
func (f *curateFlags) objects(ctx context.Context, client *cluster.Client, args []string,
	search func(context.Context, cluster.Scope) ([]cluster.Ref, []cluster.Gap, error),
) ([]cluster.Ref, []cluster.Gap, error) {
	searches := f.all || f.scope.Selector != ""
	switch {
	case searches == (len(args) > 0) || f.scope.AllNamespaces && !searches:
		return nil, nil, errors.New("either name objects as TYPE/NAME, or select them with --all or -l")
	case !searches:
		refs, err := client.Resolve(args)
		return refs, nil, err
	}
	status := terminal.NewStatus(f.ErrOrStderr())
	f.scope.Progress = status.Show
	refs, gaps, err := search(ctx, f.scope)
	status.Clear()
	tellGaps(f.Command, gaps)
	return refs, gaps, err
}

// wouldRoll says why a write would roll a workload. paths is not empty.
func wouldRoll(paths []record.Path) string {
	text := "would roll its pods, because admission changes " + paths[0].String()
	if len(paths) > 1 {
		text += fmt.Sprintf(" and %d more", len(paths)-1)
	}
	return text
}

func (f *curateFlags) confirm(question string) error {
	if f.yes || f.dryRun {
		return nil
	}
	return terminal.Confirm(f.InOrStdin(), f.ErrOrStderr(), question)
}
