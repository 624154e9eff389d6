package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/suggest"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
)

func newSuggestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Print provider settings that hide a state's injections from plain Terraform",
		Example: `  terraform show -json > state.json
  hooktrail suggest -f state.json > hooktrail_override.tf`,
		Args: cobra.NoArgs,
	}
	file := cmd.Flags().StringP("filename", "f", "-", "The `file` that 'terraform show -json' printed, or - for standard input")
	module := cmd.Flags().String("module", "", "Print the settings for the module at this `address`, such as module.shop, not for the root")
	onCluster(cmd, func(ctx context.Context, client *cluster.Client, _ []string) error {
		if *file == "-" && terminal.Is(cmd.InOrStdin()) {
			return errors.New("pipe `terraform show -json` in, or name its output with -f")
		}
		state, err := readFile(cmd, *file, suggest.ReadState)
		if err != nil {
			return err
		}
		suggestions, err := suggest.For(ctx, client, state)
		if err != nil {
			return err
		}
		text, err := suggestions.HCL(*module)
		if err == nil {
			_, err = cmd.OutOrStdout().Write(text)
		}
		if tellGaps(cmd, suggestions.Gaps); err == nil && len(suggestions.Gaps) > 0 {
			return exitStatus(1)
		}
		return err
	})
	return cmd
}
