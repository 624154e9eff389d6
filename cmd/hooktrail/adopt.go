package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/curate"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
)

type adoptCommand struct{ *curateFlags }

func newAdoptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "adopt (TYPE/NAME... | --all | -l SELECTOR)",
		Short: "Record what webhooks injected before the recorder came, and have unverified records signed",
		Example: `  hooktrail adopt --all -n shop --dry-run
  hooktrail adopt deploy/app -n shop`,
	}
	cmd.ValidArgsFunction = onCluster(cmd, adoptCommand{addCurateFlags(cmd)}.run).completeObjects
	return cmd
}

func (a adoptCommand) run(ctx context.Context, client *cluster.Client, args []string) (status error) {
	adopter := curate.NewAdopter(ctx, client)
	refs, _, err := a.objects(ctx, client, args, adopter.Managed)
	if err != nil {
		return err
	}
	// Among all objects there are always some that cannot be copied, or that the recorder does not see.
	skipped := map[string]bool{}
	giveUp := func(ref cluster.Ref, cause error) {
		if skipped[ref.String()] = true; len(args) > 0 {
			status = fail(a.Command, ref, cause.Error())
		} else {
			tell(a.Command, "Skipped %s: %s", ref, strings.ReplaceAll(cause.Error(), "\n", "; "))
		}
	}
	var proposals []curate.Proposal
	table := terminal.NewTable(a.OutOrStdout(), "OBJECT", "FIELD", "RISK", "PROPOSAL")
	for _, ref := range refs {
		p, err := adopter.Propose(ctx, ref)
		if err != nil {
			giveUp(ref, err)
		}
		for _, e := range p.Entries {
			table.Row(ref.String(), e.Path.String(), audit.FieldOf(e).RiskList(), "adopt")
		}
		for _, omission := range p.LeftOut {
			table.Row(ref.String(), omission.Path.String(), "", "leave out: "+omission.Reason)
		}
		if len(p.Entries) > 0 {
			proposals = append(proposals, p)
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if len(proposals) == 0 && len(skipped) == len(refs) && len(refs) > 0 {
		return exitStatus(1)
	}
	if len(proposals) == 0 && status == nil {
		tell(a.Command, "Nothing to adopt.")
	}
	var accepted []curate.Proposal
	for _, p := range proposals {
		rollout, err := adopter.Check(ctx, p)
		switch refused := errors.Is(err, curate.ErrNotAuthorized); {
		case refused && a.dryRun:
			tell(a.Command, "Warning: you may not adopt these fields: %v", err)
			return status
		case refused:
			return err
		case err != nil && a.dryRun:
			tell(a.Command, "Warning: %s would not be adopted: %v", p.Ref, err)
		case err != nil:
			giveUp(p.Ref, err)
		default:
			accepted = append(accepted, p)
		}
		if len(rollout) > 0 {
			fmt.Fprintln(a.OutOrStdout(), terminal.Safe(p.Ref.String()+": "+wouldRoll(rollout)))
		}
	}
	if len(accepted) == 0 || a.dryRun {
		return status
	}
	if err := a.confirm("Adopted fields no longer show in Terraform's plans. Adopt them?"); err != nil {
		return err
	}

	ctx, stop := interruptible(ctx)
	defer stop()
	for _, p := range accepted {
		switch err := adopter.Adopt(ctx, p); {
		case errors.Is(err, curate.ErrNotAuthorized) || ctx.Err() != nil:
			return errors.Join(err, context.Cause(ctx))
		case err != nil:
			status = fail(a.Command, p.Ref, err.Error())
		default:
			fmt.Fprintf(a.OutOrStdout(), "%s: adopted %d\n", terminal.Safe(p.Ref.String()), len(p.Entries))
		}
	}
	return status
}
