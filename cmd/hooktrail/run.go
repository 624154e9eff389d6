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
	var explain bool
	var without []string
	cmd := &cobra.Command{
		Use:   "run [flags] -- terraform|tofu ARGS",
		Short: "Run Terraform or OpenTofu, hiding what the records explain",
		Example: `  hooktrail run -- terraform plan
  hooktrail run --explain -- tofu -chdir=cluster apply`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options := provider.Options{Command: args, Explain: explain, Messages: cmd.ErrOrStderr()}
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
	explainByDefault, _ := strconv.ParseBool(os.Getenv("HOOKTRAIL_EXPLAIN"))
	withoutByDefault := strings.FieldsFunc(os.Getenv("HOOKTRAIL_WITHOUT_REPAIR"), func(r rune) bool { return r == ',' || r == ' ' })
	cmd.Flags().BoolVar(&explain, "explain", explainByDefault, "list each hidden field ($HOOKTRAIL_EXPLAIN)")
	cmd.Flags().StringSliceVar(&without, "without-repair", withoutByDefault,
		fmt.Sprintf("provider repairs to switch off, of %s ($HOOKTRAIL_WITHOUT_REPAIR)", provider.Repairs()))
	cmd.Flags().SetInterspersed(false)
	return cmd
}
