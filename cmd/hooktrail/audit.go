package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/audit/cluster"
	"github.com/hooktrail/hooktrail/audit/inventory"
	"github.com/hooktrail/hooktrail/audit/report"
	"github.com/hooktrail/hooktrail/audit/terminal"
)

// exitNew tells CI that something is new, as opposed to the audit having failed.
const exitNew = 2

type auditCommand struct {
	*cobra.Command
	options      inventory.Options
	format       *string
	logs         *auditLogs
	baselineFile string
}

func newAuditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit [TYPE[,TYPE...]]",
		Short: "List every injected field in a namespace or cluster",
		Example: `  hooktrail audit -A
  hooktrail audit deploy,sts -n shop --risky
  hooktrail audit -A --audit-log audit.log.gz -o html > report.html
  hooktrail audit -A -o json > accepted.json
  hooktrail audit -A --baseline accepted.json`,
		Args: cobra.MaximumNArgs(1),
	}
	a := &auditCommand{Command: cmd, format: addOutputFlag(cmd, report.Formats...), logs: addAuditLogFlag(cmd)}
	addScopeFlags(cmd, &a.options.Scope)
	cmd.Flags().BoolVar(&a.options.RiskyOnly, "risky", false, "List only containers, images, commands, privileges and host paths")
	cmd.Flags().StringVar(&a.baselineFile, "baseline", "", "List only what this `file` from -o json lacks, and exit with 2 if there is any")
	cmd.ValidArgsFunction = onCluster(cmd, a.run).completeKinds
	return cmd
}

func (a *auditCommand) run(ctx context.Context, client *cluster.Client, args []string) (err error) {
	baseline := &inventory.Baseline{}
	if a.baselineFile != "" {
		if baseline, err = readFile(a.Command, a.baselineFile, inventory.ReadBaseline); err != nil {
			return err
		}
	}
	scope := &a.options.Scope
	if len(args) == 1 {
		scope.Kinds = strings.Split(args[0], ",")
	}
	out, err := report.New(*a.format, a.OutOrStdout(), client.Describe(*scope))
	if err != nil {
		return err
	}
	status := terminal.NewStatus(a.ErrOrStderr())
	if streams := *a.format == "json" || *a.format == "csv"; !streams || !terminal.Is(a.OutOrStdout()) {
		scope.Progress = status.Show
	}
	a.options.ReadLog = a.logs.reader(a.Command)

	rows := 0
	gaps, err := inventory.List(ctx, client, a.options, func(row inventory.Row) error {
		if baseline.Has(row) {
			return nil
		}
		rows++
		return out.Add(row)
	})
	status.Clear()
	if err != nil {
		return err
	}
	if err := out.Finish(gaps); err != nil {
		return err
	}
	tellGaps(a.Command, gaps)
	switch newGaps := baseline.NewGaps(gaps); {
	case a.baselineFile != "" && rows+newGaps > 0:
		tell(a.Command, "New since the baseline: %d injected, %d not read.", rows, newGaps)
		return exitStatus(exitNew)
	case a.baselineFile != "":
		tell(a.Command, "Nothing new since the baseline.")
	case rows == 0:
		tell(a.Command, "No recorded fields in %s.", client.Describe(*scope))
	}
	return nil
}
