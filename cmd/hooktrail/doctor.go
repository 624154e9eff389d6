package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/doctor"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the recorder works, and say what to do if not",
		Args:  cobra.NoArgs,
	}
	var scope cluster.Scope
	addScopeFlags(cmd, &scope)
	format := addOutputFlag(cmd, "text", "json")
	onCluster(cmd, func(ctx context.Context, client *cluster.Client, _ []string) (err error) {
		status := terminal.NewStatus(cmd.ErrOrStderr())
		scope.Progress = status.Show
		report := doctor.Examine(ctx, client, scope)
		if status.Clear(); *format == "json" {
			err = printJSON(cmd, report)
		} else {
			err = report.WriteText(cmd.OutOrStdout(), terminal.PaletteFor(cmd.OutOrStdout()))
		}
		if err == nil && !report.Healthy() {
			return exitStatus(1)
		}
		return err
	})
	return cmd
}
