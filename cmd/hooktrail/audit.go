package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inventory"
	"github.com/hooktrail/hooktrail/internal/audit/report"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
)

// progressInterval is the time between two lines of progress in a log.
const progressInterval = 10 * time.Second

type auditCommand struct {
	*cobra.Command
	options      inventory.Options
	format       *string
	logs         *auditLogs
	trace        *bool
	baselineFile string
}

func newAuditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit [TYPE[,TYPE...]]",
		Short: "List every injected field in a namespace or cluster",
		Example: `  hooktrail audit -A
  hooktrail audit deploy,sts -n shop --risky --values
  hooktrail audit -A --stale
  hooktrail audit -A --values --stale --trace -o html > report.html
  hooktrail audit -A -o json > accepted.json
  hooktrail audit -A --baseline accepted.json`,
		Args: cobra.MaximumNArgs(1),
	}
	a := &auditCommand{Command: cmd, format: addOutputFlag(cmd, report.Formats...), logs: addAuditLogFlag(cmd), trace: addTraceFlag(cmd)}
	addScopeFlags(cmd, &a.options.Scope)
	cmd.Flags().BoolVar(&a.options.RiskyOnly, "risky", false, "List only containers, images, commands, privileges and host paths")
	cmd.Flags().BoolVar(&a.options.Values, "values", false, "Show each injected value, and what it replaced where that can be told; a Secret's are masked")
	cmd.Flags().BoolVar(&a.options.Stale, "stale", false, "List only the injections that are outdated or lacking, by dry runs, and exit with 2 if there is any")
	cmd.Flags().Float32Var(&a.options.QPS, "qps", inventory.DefaultQPS, "The most dry runs a second, for --stale and --trace")
	cmd.Flags().StringVar(&a.baselineFile, "baseline", "", "List only what this `file` from -o json lacks and what was tampered with, and exit with 2 if there is any")
	cmd.ValidArgsFunction = onCluster(cmd, a.run).completeKinds
	return cmd
}

func (a *auditCommand) run(ctx context.Context, client *cluster.Client, args []string) (err error) {
	if !(a.options.QPS > 0) {
		return errors.New("--qps must be above 0")
	}
	v := verdict{cmd: a.Command, asksStale: a.options.Stale, listsAll: *a.format == "html" && a.baselineFile == ""}
	if a.baselineFile != "" {
		if v.baseline, err = readFile(a.Command, a.baselineFile, inventory.ReadBaseline); err != nil {
			return err
		}
	}
	a.options.Verify, a.options.Trace, a.options.ReadLog = v.baseline != nil, *a.trace, a.logs.reader(a.Command)
	scope := &a.options.Scope
	if len(args) == 1 {
		scope.Kinds = strings.Split(args[0], ",")
	}
	out, err := report.Columns{Values: a.options.Values, Stale: a.options.Stale}.New(*a.format, a.OutOrStdout(), client.Describe(*scope))
	if err != nil {
		return err
	}
	if a.options.Trace {
		var stop func()
		ctx, stop = interruptible(ctx)
		defer stop()
	}
	status := terminal.NewStatus(a.ErrOrStderr())
	scope.Progress = a.progress(status)
	gaps, err := inventory.List(ctx, client, a.options, func(row inventory.Row) error {
		if v.lists(row) {
			return out.Add(row)
		}
		return nil
	})
	status.Clear()
	if err != nil {
		return err
	}
	if err := out.Finish(append(gaps, v.unjudged...)); err != nil {
		return err
	}
	tellGaps(a.Command, gaps)
	if v.fields == 0 && v.baseline == nil {
		what := "recorded"
		if a.options.RiskyOnly {
			what = "risky"
		}
		tell(a.Command, "No %s fields in %s%s", what, client.Describe(*scope), because(inventory.WhyEmpty(ctx, client, *scope)))
	}
	return v.close(gaps)
}

func because(reason string) string {
	if reason == "" {
		return "."
	}
	return ": " + reason
}

// progress returns nil where it would get between the rows on a terminal. In a log, a slow run gets a line now and then.
func (a *auditCommand) progress(status terminal.Status) func(string) {
	if streams := *a.format == "json" || *a.format == "csv"; streams && terminal.Is(a.OutOrStdout()) {
		return nil
	}
	if terminal.Is(a.ErrOrStderr()) || !a.options.Stale && !a.options.Trace && !a.options.Values {
		return status.Show
	}
	last := time.Now()
	return func(text string) {
		if time.Since(last) >= progressInterval {
			last = time.Now()
			tell(a.Command, "%s", text)
		}
	}
}
