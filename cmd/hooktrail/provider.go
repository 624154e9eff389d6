package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit/terminal"
	"github.com/hooktrail/hooktrail/internal/terraform/install"
)

func newProviderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "provider",
		Short: "Package hooktrail as the Kubernetes and Helm providers, so that plain Terraform is filtered",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newInstallCommand(), newUninstallCommand(), newMirrorCommand(), newLockCommand(), newVerifyCommand())
	return cmd
}

func addBinaryFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("binary", nil, "a build of hooktrail for another platform, to package for that too; repeat it for each `file`")
}

func workingDirectory(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

func newInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install [DIR]",
		Short: "Wrap the provider of an initialised working directory, and pin it in the lock file",
		Example: `  terraform init && hooktrail provider install

  # On a laptop, for a Linux runner too:
  terraform providers mirror -platform=linux_amd64 stock
  hooktrail provider install --from stock --binary linux/hooktrail`,
		Args: cobra.MaximumNArgs(1),
	}
	files := addBinaryFlag(cmd)
	from := cmd.Flags().String("from", "", "a mirror's `folder`, with the stock provider for other platforms")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		binaries, err := install.FindBinaries(buildVersion(), *files)
		if err != nil {
			return err
		}
		packages, err := install.Install(workingDirectory(args), *from, binaries)
		if err != nil {
			return err
		}
		return printPackages(cmd.OutOrStdout(), packages, `Commit terraform.d/plugins and .terraform.lock.hcl. The stock provider no longer passes init here.
To upgrade the provider: hooktrail provider uninstall, terraform init -upgrade, hooktrail provider install.
To upgrade hooktrail: run this command again.`)
	}
	return cmd
}

func newUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall [DIR]",
		Short: "Give a working directory its stock provider and lock file back",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := install.Uninstall(workingDirectory(args)); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "The stock provider is back. Plain Terraform shows injections again, and its apply removes them.")
			return err
		},
	}
}

func newMirrorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mirror --from DIR OUT",
		Short: "Copy a provider mirror, with hashicorp/kubernetes and hashicorp/helm wrapped",
		Example: `  hooktrail provider mirror --from .terraform/providers /opt/terraform/mirror
  hooktrail provider mirror --format network --from stock site`,
		Args: cobra.ExactArgs(1),
	}
	files := addBinaryFlag(cmd)
	from := cmd.Flags().String("from", "", "the mirror's `folder`")
	cobra.CheckErr(cmd.MarkFlagRequired("from"))
	format := &choice{value: string(install.Filesystem), allowed: []string{string(install.Filesystem), string(install.Network)}}
	cmd.Flags().Var(format, "format", "filesystem, or network for an HTTPS server or a bucket")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		binaries, err := install.FindBinaries(buildVersion(), *files)
		if err != nil {
			return err
		}
		packages, err := install.Mirror(*from, args[0], install.Format(format.value), binaries)
		if err != nil {
			return err
		}
		advice := "Name the folder in a filesystem_mirror block, or with init -plugin-dir."
		if format.value == string(install.Network) {
			advice = "Serve the folder over HTTPS, and name its address in a network_mirror block."
		}
		return printPackages(cmd.OutOrStdout(), packages, advice+"\nThen pin it in each root module: hooktrail provider lock --mirror "+terminal.Safe(args[0])+" ROOT...")
	}
	return cmd
}

func printPackages(to io.Writer, packages []install.Package, advice string) error {
	var text strings.Builder
	for _, p := range packages {
		name := terminal.Safe(p.String() + " for " + p.Platform)
		if p.Hash == "" {
			fmt.Fprintf(&text, "Left out %s: give a build of hooktrail for it with --binary.\n", name)
		} else {
			fmt.Fprintf(&text, "Wrapped %s: %s\n", name, p.Hash)
		}
	}
	_, err := fmt.Fprintf(to, "%s\n%s\n%s", &text, advice, cacheWarning())
	return err
}

func cacheWarning() string {
	if warning := install.CacheWarning(); warning != "" {
		return "Warning: " + terminal.Safe(warning) + "\n"
	}
	return ""
}
