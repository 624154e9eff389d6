package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/terraform/run"
)

func newRunCommand() *cobra.Command {
	// The defaults come from the environment, because a link named terraform takes no flags of ours.
	options := run.OptionsFromEnvironment()
	var without []string
	for _, repair := range options.Without {
		without = append(without, string(repair))
	}
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND ARGS",
		Short: "Run Terraform, OpenTofu or a command that starts them, hiding what admission injects",
		Long: `Run Terraform, OpenTofu or a command that starts them, hiding what admission injects.

Plans leave out what webhooks have changed, and updates keep it. Real drift still shows, also inside Helm releases.
Run every apply this way: a plain one removes the injections.`,
		Example: `  hooktrail run -- terraform plan
  hooktrail run --accept -- terraform plan
  hooktrail run --heal -- terraform apply
  hooktrail run --explain -- tofu -chdir=cluster apply
  hooktrail run --summary plan.md -- terragrunt run --all plan`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Command, options.Messages, options.Without = args, cmd.ErrOrStderr(), nil
			for _, name := range without {
				options.Without = append(options.Without, run.Repair(name))
			}
			status, err := run.Run(cmd.Context(), options)
			if err == nil && status != 0 {
				return exitStatus(status)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.Explain, "explain", options.Explain, "list each hidden field ($HOOKTRAIL_EXPLAIN)")
	flags.BoolVar(&options.Heal, "heal", options.Heal, "plan an update of each Helm release that has drifted, which restores it ($HOOKTRAIL_HEAL)")
	flags.BoolVar(&options.Readmit, "readmit", options.Readmit,
		"update each resource that lacks an injection, or has an outdated one ($HOOKTRAIL_READMIT)")
	flags.BoolVar(&options.Accept, "accept", options.Accept,
		"write the injections that are there now into hooktrail-accepted.yaml, and plan with it ($HOOKTRAIL_ACCEPT)")
	flags.BoolVar(&options.NoDryRuns, "no-dry-runs", options.NoDryRuns, "send no dry run, and keep every injection ($HOOKTRAIL_NO_DRY_RUNS)")
	flags.BoolVar(&options.FullRefresh, "full-refresh", options.FullRefresh,
		"have the provider read each object, also one that has not changed ($HOOKTRAIL_FULL_REFRESH)")
	flags.StringVar(&options.Summary, "summary", options.Summary, "write what was hidden and what has drifted to this .json or .md `file` ($HOOKTRAIL_SUMMARY)")
	flags.StringSliceVar(&without, "without-repair", without,
		fmt.Sprintf("provider repairs to switch off, of %s ($HOOKTRAIL_WITHOUT_REPAIR)", run.Repairs()))
	flags.SetInterspersed(false)
	return cmd
}

// tuneCollectorForRelay collects less often. The relay keeps little, and decodes every state that passes.
func tuneCollectorForRelay() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(250)
	}
}

// newRelayCommand is for `hooktrail run` alone, which starts one for each Terraform.
func newRelayCommand() *cobra.Command {
	return &cobra.Command{
		Use:    run.RelayCommand,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			tuneCollectorForRelay()
			return run.Relay(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
