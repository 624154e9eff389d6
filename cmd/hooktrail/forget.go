package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/curate"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
	"github.com/hooktrail/hooktrail/record"
)

type forgetCommand struct {
	*curateFlags
	paths []string
}

func newForgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget (TYPE/NAME... | --all | -l SELECTOR)",
		Short: "Drop entries from records, or whole records",
		Example: `  hooktrail forget deploy/app --path 'spec.template.spec.containers[name=proxy]'
  hooktrail forget cm/app
  hooktrail forget --all -A`,
	}
	f := &forgetCommand{curateFlags: addCurateFlags(cmd)}
	cmd.Flags().StringArrayVar(&f.paths, "path", nil, "Drop only the entries at or below this `path`, as audit prints it; * stands for any text")
	cmd.ValidArgsFunction = onCluster(cmd, f.run).completeObjects
	return cmd
}

func (f *forgetCommand) run(ctx context.Context, client *cluster.Client, args []string) (status error) {
	patterns := make([]record.Pattern, len(f.paths))
	for i, path := range f.paths {
		var err error
		if patterns[i], err = record.ParsePattern(path); err != nil {
			return err
		}
	}
	refs, gaps, err := f.objects(ctx, client, args, func(ctx context.Context, scope cluster.Scope) ([]cluster.Ref, []cluster.Gap, error) {
		return curate.Carriers(ctx, client, scope)
	})
	named := len(args) > 0
	if err == nil && !named && len(refs) > 0 {
		err = f.confirm(fmt.Sprintf("Objects with a record in %s: %d. Forget?", client.Describe(f.scope), len(refs)))
	}
	if err != nil {
		return err
	}
	if len(gaps) > 0 {
		status = exitStatus(1) // Records may be left, which an uninstall must know.
	}
	changed := false
	for _, ref := range refs {
		forgotten, err := curate.Forget(ctx, client, ref, patterns, f.dryRun)
		if err != nil && (named || !apierrors.IsNotFound(err)) {
			status = fail(f.Command, ref, err.Error())
		}
		for _, e := range forgotten.Entries {
			f.print(ref, "forgot "+e.Path.String())
		}
		if forgotten.Record {
			f.print(ref, "record removed")
		}
		if len(forgotten.Rollout) > 0 {
			f.print(ref, wouldRoll(forgotten.Rollout))
		}
		changed = changed || forgotten.Record || len(forgotten.Entries) > 0
	}
	if !changed && status == nil {
		tell(f.Command, "Nothing to forget.")
	}
	return status
}

func (f *forgetCommand) print(ref cluster.Ref, what string) {
	if f.dryRun {
		what += " (dry run)"
	}
	fmt.Fprintln(f.OutOrStdout(), terminal.Safe(ref.String()+": "+what))
}
