package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit/terminal"
	"github.com/hooktrail/hooktrail/internal/terraform/install"
)

func rootsIn(args []string) []string {
	if len(args) == 0 {
		return []string{"."}
	}
	return args
}

func newLockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock (--mirror DIR | --undo) [ROOT...]",
		Short: "Pin a mirror's wrapped providers in the lock files of root modules",
		Example: `  hooktrail provider lock --mirror site envs/*
  hooktrail provider lock --undo envs/*`,
	}
	mirror := cmd.Flags().String("mirror", "", "the `folder` that hooktrail provider mirror wrote")
	undo := cmd.Flags().Bool("undo", false, "pin the stock providers again")
	cmd.MarkFlagsOneRequired("mirror", "undo")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var changed []install.Pinned
		what, advice := "wrapped", fmt.Sprintf("Commit .terraform.lock.hcl and %s in each root, and run init there.\n%s", install.PinsName, cacheWarning())
		if *undo {
			what, advice = "stock", "Run init in each root. Plain Terraform then shows injections again, and its apply removes them.\n"
			changed, err = install.Unpin(rootsIn(args))
		} else {
			changed, err = install.Pin(*mirror, rootsIn(args))
		}
		switch {
		case err != nil:
			return err
		case len(changed) == 0:
			return fmt.Errorf("none of the roots has a %s, so there is nothing to undo", install.PinsName)
		}
		var text strings.Builder
		for _, p := range changed {
			fmt.Fprintln(&text, terminal.Safe(fmt.Sprintf("%s: pinned the %s %s", p.Dir, what, p.Provider)))
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n%s", &text, advice)
		return err
	}
	return cmd
}

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [ROOT...]",
		Short: "Exit with 1 if Terraform could run a stock provider in a root module",
		Long: `Exit with 1 if Terraform could run a stock provider in a root module.

Run it where, and as, you run Terraform. A ROOT other than the current directory is checked as terraform -chdir=ROOT would use it.`,
		Example: `  hooktrail provider verify
  hooktrail provider verify envs/*`,
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (status error) {
		here, err := os.Stat(".")
		if err != nil {
			return err
		}
		for _, root := range rootsIn(args) {
			folder, err := os.Stat(root)
			if err != nil {
				return err
			}
			problems, err := install.Verify(root, !os.SameFile(here, folder))
			if err != nil {
				return err
			}
			if len(problems) > 0 {
				status = exitStatus(1)
			} else {
				problems = []string{"Only wrapped providers can run."}
			}
			for _, problem := range problems {
				fmt.Fprintln(cmd.OutOrStdout(), terminal.Safe(root+": "+problem))
			}
		}
		return status
	}
	return cmd
}
