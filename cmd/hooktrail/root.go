package main

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// newRootCommand builds the command tree for a command line. The program's name
// matters: it may be installed as a kubectl plugin or linked as Terraform.
func newRootCommand(commandLine []string) *cobra.Command {
	root := &cobra.Command{
		Use:           "hooktrail",
		Short:         "Record what admission webhooks inject, and keep it out of Terraform's plans",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	args := commandLine[1:]
	switch name := strings.TrimSuffix(filepath.Base(commandLine[0]), ".exe"); name {
	case "kubectl-hooktrail":
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl hooktrail"}
	case "kubectl_complete-hooktrail":
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	case "terraform", "tofu":
		args = append([]string{"run", "--", commandLine[0]}, args...)
	}
	root.SetArgs(args)

	root.AddCommand(newRunCommand(), newRelayCommand(), newProviderCommand(), newVersionCommand())
	root.AddCommand(newServeCommand())
	root.AddCommand(newExplainCommand(), newAuditCommand(), newPreviewCommand(), newDoctorCommand())
	root.AddCommand(newAdoptCommand(), newForgetCommand(), newSuggestCommand())

	return root
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "hooktrail", buildVersion())
			return err
		},
	}
}

// buildVersion prefers the linker's version to the one that `go install` notes.
func buildVersion() string {
	if info, found := debug.ReadBuildInfo(); found && version == "dev" && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return version
}
