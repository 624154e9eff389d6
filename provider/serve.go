package provider

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/install"
	"github.com/hooktrail/hooktrail/provider/internal/child"
	"github.com/hooktrail/hooktrail/provider/internal/relay"
	"github.com/hooktrail/hooktrail/provider/internal/resources"
	"github.com/hooktrail/hooktrail/provider/internal/summary"
)

// Serve answers the Terraform that has started this program from a wrapped package, until that says to
// stop. Program is the path by which it was started. A failure goes to Terraform as a diagnostic.
func Serve(program string) {
	// The plugin library takes the standard streams over, but Terraform still reads this one for the log and for crashes.
	log := os.Stderr
	if err := serve(program, log); err != nil {
		relay.ServeFailure("hooktrail cannot serve as the Kubernetes provider", err)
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
	sockets, err := os.MkdirTemp("", "hooktrail")
	if err != nil {
		return err
	}
	defer os.RemoveAll(sockets)

	// These describe Terraform's connection to this process, and not ours to the provider.
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PLUGIN_CLIENT_CERT=") })
	upstream := relay.Upstream{
		Command: func() *exec.Cmd { return providerCommand(stock, ".", sockets, environment) },
		Dir:     ".", Log: log, Crashes: log,
	}
	var findings summary.Collector
	forFilter := options.forFilter()
	forFilter.InPackage, forFilter.Explain = true, options.Explain && os.Getenv(findingsVariable) == ""
	run := child.ParentID()
	return relay.Serve(upstream, resources.NewFilter(forFilter, &findings).Intercept, func() {
		if err := handOver(findings.Summary(), summary.File(options.Summary), run); err != nil {
			fmt.Fprintf(log, "[ERROR] hooktrail: the summary was not written: %v\n", err)
		}
	})
}

// handOver adds this process's findings to the summary. Terraform starts one for each
// provider configuration and each phase, and some only to read the schemas or to validate.
func handOver(own summary.Summary, file summary.File, run string) error {
	if !own.Filtered {
		return nil
	}
	if file != "" && len(own.Resources) > 0 {
		own.NameResources(localState("."))
	}
	if reportToOuter(own) || file == "" {
		return nil
	}
	return summary.Shared{Path: filepath.Join(install.DataDir("."), "hooktrail-summary.json"), Run: run}.Add(own, file.Write)
}
