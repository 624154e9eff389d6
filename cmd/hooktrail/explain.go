package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit/auditlog"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/explain"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain (TYPE/NAME | ADDRESS)",
		Short: "Show an object with its injected fields marked",
		Example: `  hooktrail explain deploy/app -n shop
  hooktrail explain module.shop.kubernetes_deployment_v1.app
  hooktrail explain cm/app --audit-log audit.log
  hooktrail explain cm/app --trace`,
		Args: cobra.RangeArgs(1, 2),
	}
	format, logs := addOutputFlag(cmd, "yaml", "json"), addAuditLogFlag(cmd)
	trace := addTraceFlag(cmd)
	cmd.ValidArgsFunction = onCluster(cmd, func(ctx context.Context, client *cluster.Client, args []string) error {
		ref, err := resolveOne(ctx, client, args)
		if err != nil {
			return err
		}
		if *trace {
			var stop func()
			ctx, stop = interruptible(ctx)
			defer stop()
		}
		explanation, err := explain.Options{ReadLog: logs.reader(cmd), Trace: *trace}.Object(ctx, client, ref)
		switch {
		case err != nil:
			return err
		case *format == "json":
			return printJSON(cmd, explanation)
		}
		return explanation.WriteYAML(cmd.OutOrStdout(), terminal.PaletteFor(cmd.OutOrStdout()))
	}).completeObjects
	return cmd
}

func resolveOne(ctx context.Context, client *cluster.Client, args []string) (cluster.Ref, error) {
	if len(args) == 1 && resourceAddress.MatchString(args[0]) {
		return resolveAddress(ctx, client, args[0])
	}
	refs, err := client.Resolve(args)
	if err != nil {
		return cluster.Ref{}, err
	}
	if len(refs) > 1 {
		return cluster.Ref{}, errors.New("explain takes one object; `hooktrail audit` lists many")
	}
	return refs[0], nil
}

func addTraceFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("trace", false, "Name the webhook behind each field, by dry runs past probes that are registered for this run alone")
}

type auditLogs struct{ files []string }

func addAuditLogFlag(cmd *cobra.Command) *auditLogs {
	var logs auditLogs
	cmd.Flags().StringArrayVar(&logs.files, "audit-log", nil,
		"Name the webhooks from the API server's audit log in this `file` (JSON lines, gzip, or - for standard input); repeat it oldest first")
	return &logs
}

// reader returns nil if no log was named.
func (l *auditLogs) reader(cmd *cobra.Command) func(*auditlog.Tracker) error {
	if len(l.files) == 0 {
		return nil
	}
	return func(tracker *auditlog.Tracker) error {
		terminal.NewStatus(cmd.ErrOrStderr()).Clear()
		for _, name := range l.files {
			warning, err := readFile(cmd, name, tracker.Read)
			if err != nil {
				return err
			}
			if warning != "" {
				tell(cmd, "Warning: %s: %s", name, warning)
			}
		}
		if doubts := tracker.Doubts(); len(doubts) > 0 {
			var causes []string
			for _, doubt := range slices.Sorted(maps.Keys(doubts)) {
				causes = append(causes, fmt.Sprintf("%d %s", doubts[doubt], doubt))
			}
			tell(cmd, "Warning: fields whose webhook is not certain: %d (%s). --trace needs no log.", tracker.Unnamed(), strings.Join(causes, "; "))
		}
		return nil
	}
}
