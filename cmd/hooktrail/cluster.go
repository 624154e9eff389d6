package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
)

// clusterFlags are kubectl's flags for choosing a cluster, a user and a namespace.
type clusterFlags struct{ *genericclioptions.ConfigFlags }

// onCluster gives a command kubectl's flags, and has it run with a connection.
func onCluster(cmd *cobra.Command, run func(context.Context, *cluster.Client, []string) error) clusterFlags {
	flags := clusterFlags{genericclioptions.NewConfigFlags(true)}
	flags.CacheDir = nil
	all := pflag.NewFlagSet("cluster", pflag.ContinueOnError)
	flags.AddFlags(all)
	all.VisitAll(func(flag *pflag.Flag) {
		// The rest work too, but would bury the command's own flags in its help.
		flag.Hidden = !slices.Contains([]string{"kubeconfig", "context", "namespace", "as", "request-timeout"}, flag.Name)
	})
	cmd.Flags().AddFlagSet(all)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("namespace", flags.completeNamespaces))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("context", flags.completeContexts))

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		client, err := flags.connect()
		if err == nil {
			err = run(cmd.Context(), client, args)
		}
		if _, silent := errors.AsType[exitStatus](err); err == nil || silent {
			return err
		}
		// Errors quote the cluster, whose text must not steer the terminal.
		return errors.New(terminal.Safe(strings.ReplaceAll(err.Error(), "\n", "; ")))
	}
	return flags
}

func (f clusterFlags) connect() (*cluster.Client, error) {
	config, err := f.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	namespace, _, err := f.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return nil, err
	}
	return cluster.Connect(config, namespace)
}

// interruptible turns signals into the end of a context, for commands that have something to undo.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// addScopeFlags adds -A and -l.
func addScopeFlags(cmd *cobra.Command, scope *cluster.Scope) {
	cmd.Flags().BoolVarP(&scope.AllNamespaces, "all-namespaces", "A", false, "Look at every namespace, and at cluster-wide objects")
	cmd.Flags().StringVarP(&scope.Selector, "selector", "l", "", "Look only at objects with these labels, as in app=shop")
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "format" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}

// addOutputFlag adds -o. The first format is the default.
func addOutputFlag(cmd *cobra.Command, formats ...string) *string {
	format := &choice{value: formats[0], allowed: formats}
	cmd.Flags().VarP(format, "output", "o", "Output format: "+strings.Join(formats, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return &format.value
}

func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// tell prints one line that is not part of the command's result.
func tell(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(terminal.Safe(fmt.Sprintf(format, args...)))
}

// tellGaps names what could not be read, with one line for each reason.
func tellGaps(cmd *cobra.Command, gaps []cluster.Gap) {
	var reasons []string
	affected := map[string][]string{}
	for _, gap := range gaps {
		if affected[gap.Reason] == nil {
			reasons = append(reasons, gap.Reason)
		}
		affected[gap.Reason] = append(affected[gap.Reason], gap.What)
	}
	for _, reason := range reasons {
		tell(cmd, "Warning: not read (%s): %s", reason, strings.Join(affected[reason], ", "))
	}
}

// readFile hands a file, or standard input for "-", to read, and names it in any error.
func readFile[T any](cmd *cobra.Command, name string, read func(io.Reader) (T, error)) (result T, err error) {
	in := cmd.InOrStdin()
	if name == "-" {
		name = "standard input"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return result, err
		}
		defer file.Close()
		in = file
	}
	if result, err = read(in); err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return result, err
}

// fail reports on one object of many, and returns the status to exit with once the others are done.
func fail(cmd *cobra.Command, object fmt.Stringer, problem string) error {
	tell(cmd, "hooktrail: %s: %s", object, strings.ReplaceAll(problem, "\n", "; "))
	return exitStatus(1)
}
