package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/provider"
)

func newRunCommand() *cobra.Command {
	var options provider.Options
	var without []string
	cmd := &cobra.Command{
		Use:   "run [flags] -- terraform|tofu ARGS",
		Short: "Run Terraform or OpenTofu, hiding what admission injects",
		Example: `  hooktrail run -- terraform plan
  hooktrail run --explain -- tofu -chdir=cluster apply`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Command, options.Messages = args, cmd.ErrOrStderr()
			for _, name := range without {
				options.Without = append(options.Without, provider.Repair(name))
			}
			status, err := provider.Run(cmd.Context(), options)
			if err == nil && status != 0 {
				return exitStatus(status)
			}
			return err
		},
	}
	// The defaults come from the environment, because a link named terraform takes no flags of ours.
	switchFlag := func(value *bool, name, variable, usage string) {
		byDefault, _ := strconv.ParseBool(os.Getenv(variable))
		cmd.Flags().BoolVar(value, name, byDefault, usage+" ($"+variable+")")
	}
	switchFlag(&options.Explain, "explain", "HOOKTRAIL_EXPLAIN", "list each hidden field")
	switchFlag(&options.Readmit, "readmit", "HOOKTRAIL_READMIT", "update each resource whose injections admission would now make differently, or not at all")
	switchFlag(&options.Remember, "remember", "HOOKTRAIL_REMEMBER", "keep in state what dry runs explain, by updates that write nothing to the cluster")
	switchFlag(&options.NoDryRuns, "no-dry-runs", "HOOKTRAIL_NO_DRY_RUNS", "send no dry run, and keep every injection")
	withoutByDefault := strings.FieldsFunc(os.Getenv("HOOKTRAIL_WITHOUT_REPAIR"), func(r rune) bool { return r == ',' || r == ' ' })
	cmd.Flags().StringSliceVar(&without, "without-repair", withoutByDefault,
		fmt.Sprintf("provider repairs to switch off, of %s ($HOOKTRAIL_WITHOUT_REPAIR)", provider.Repairs()))
	cmd.Flags().SetInterspersed(false)
	return cmd
}
