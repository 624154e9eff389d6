package run

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hooktrail/hooktrail/internal/terraform/install"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/terraform/run/child"
	"github.com/hooktrail/hooktrail/internal/terraform/run/configuration"
	"github.com/hooktrail/hooktrail/internal/terraform/run/process"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
)

// Serve answers the Terraform that has started this program from a wrapped package, until that says to
// stop. Program is the path by which it was started. A failure goes to Terraform as a diagnostic.
func Serve(program string) {
	// The plugin library takes the standard streams over, but Terraform still reads this one for the log and for crashes.
	log := os.Stderr
	if err := serve(program, log); err != nil {
		plugin.ServeFailure("hooktrail cannot serve as the provider", err)
	}
}

func serve(program string, log io.Writer) error {
	options := OptionsFromEnvironment()
	if err := options.check(); err != nil {
		return fmt.Errorf("a HOOKTRAIL_* variable is wrong: %w", err)
	}
	stock, err := install.StockProgram(filepath.Dir(program))
	if err != nil {
		return fmt.Errorf("its package is incomplete: %w", err)
	}
	// These describe Terraform's connection to this process, and not ours to the provider.
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PLUGIN_CLIENT_CERT=") })
	// Terraform installs a package in the folder VERSION/PLATFORM.
	upstream := stockUpstream(stock, filepath.Base(filepath.Dir(filepath.Dir(program))), environment)
	provider := install.TypeOfProgram(filepath.Base(program))
	upstream.Direct, upstream.Log, upstream.Crashes = provider == install.Helm, log, log
	var line commandLine
	// The plugin protocol says nothing of the command. Where that cannot be read, the notes in state stand in for a saved plan.
	parent, err := process.Inspect(os.Getppid())
	if err == nil {
		line = readCommandLine(parent.Args[1:])
	}
	isOpenTofu := strings.Contains(filepath.Base(parent.Program), "tofu") || strings.Contains(program, "registry.opentofu.org")
	adapter, err := options.newAdapter(provider, newClient(parent.Program, line, isOpenTofu), true)
	if err != nil {
		return err
	}
	run := child.ParentID()
	return plugin.Serve(upstream, announcing(install.CacheWarning(), adapter.Intercept), func() {
		adapter.saveAccepted(log)
		if err := handOver(adapter.findings.Summary(), summary.File(options.Summary), run); err != nil {
			fmt.Fprintf(log, "[ERROR] hooktrail: the summary was not written: %v\n", err)
		}
	})
}

// announcing adds a warning, unless that is empty, to the first plan.
func announcing(warning string, intercept plugin.Interceptor) plugin.Interceptor {
	var isAnnounced atomic.Bool
	return func(ctx context.Context, provider plugin.Provider, method string, request wire.Message) (wire.Message, error) {
		response, err := intercept(ctx, provider, method, request)
		if warning != "" && method == wire.Plan && err == nil && !isAnnounced.Swap(true) {
			response = response.Append(wire.PlanDiagnostics, wire.Diagnostic(wire.Warning, "hooktrail's package shares a plugin cache", warning))
		}
		return response, err
	}
}

// handOver adds this process's findings to the summary. Terraform starts one for each
// provider configuration and each phase, and some only to read the schemas or to validate.
func handOver(own summary.Summary, file summary.File, run string) error {
	if !own.Filtered {
		return nil
	}
	if file != "" && len(own.Resources) > 0 {
		own.NameResources(localState("."), configuration.Read(".", true).Follow)
	}
	if reportToOuter(own) || file == "" {
		return nil
	}
	return summary.Shared{Path: filepath.Join(install.DataDir("."), "hooktrail-summary.json"), Run: run}.Add(own, file.Write)
}
