// Package provider runs Terraform or OpenTofu with a relay in front of the
// unmodified Kubernetes provider, which hides what was injected and keeps it through updates.
package provider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/hooktrail/hooktrail/provider/internal/child"
	"github.com/hooktrail/hooktrail/provider/internal/resources"
)

// Repair names a cure for a fault of the provider's own.
type Repair string

const (
	// RepairResourceVersion plans resource_version and generation as unknown on update.
	RepairResourceVersion Repair = "resource-version"
	// RepairFieldManager keeps kubernetes_labels and its kin from erasing each other.
	RepairFieldManager Repair = "field-manager"
	// RepairTokenAccount names the missing ServiceAccount of a token Secret.
	RepairTokenAccount Repair = "token-account"
)

// Repairs lists all repairs.
func Repairs() []Repair {
	return []Repair{RepairResourceVersion, RepairFieldManager, RepairTokenAccount}
}

// Options describe one run.
type Options struct {
	// Command is Terraform's command line, starting with the program.
	Command []string
	// Explain lists each hidden field before the closing line.
	Explain bool
	// Without lists the repairs to leave out.
	Without []Repair
	// NoDryRuns sends none: an update keeps every injection, and only records and state explain a difference.
	NoDryRuns bool
	// Readmit plans an update for each resource whose injections admission would now make differently, or not at all.
	Readmit bool
	// Remember plans an update of state alone for each resource that only dry runs explain, so that later plans need none.
	Remember bool
	// Messages receives hooktrail's own words. Terraform uses this process's streams.
	Messages io.Writer
}

// Run runs the command to its end and returns its exit status. An error means
// that it could not be started.
func Run(ctx context.Context, options Options) (int, error) {
	if len(options.Command) == 0 {
		return 0, errors.New("no command to run")
	}
	for _, repair := range options.Without {
		if !slices.Contains(Repairs(), repair) {
			return 0, fmt.Errorf("unknown repair %q: the repairs are %q", repair, Repairs())
		}
	}
	if options.NoDryRuns && (options.Readmit || options.Remember) {
		return 0, errors.New("--readmit and --remember work by dry runs, which --no-dry-runs switches off")
	}
	program, err := child.Find(options.Command[0])
	if err != nil {
		return 0, err
	}
	// Terraform ends by its own signal handling, never by the context.
	cmd := exec.Command(program, options.Command[1:]...)
	line := readCommandLine(options.Command[1:])
	if !line.touchesResources() {
		return child.Run(cmd)
	}

	var tally resources.Tally
	savedPlan := line.savedPlan()
	enabled := func(repair Repair) bool { return !slices.Contains(options.Without, repair) }
	relays, err := startRelays(ctx, line.dir, options.Messages, func() *resources.Filter {
		return resources.NewFilter(resources.Options{
			RepairResourceVersion: enabled(RepairResourceVersion),
			RepairFieldManager:    enabled(RepairFieldManager),
			RepairTokenAccount:    enabled(RepairTokenAccount),
			Mode:                  resources.Mode{NoDryRuns: options.NoDryRuns, Readmit: options.Readmit, Remember: options.Remember},
			SavedPlan:             savedPlan,
		}, &tally)
	})
	if err != nil {
		return 0, err
	}
	cmd.Env = append(os.Environ(), relays.environment()...)
	status, err := child.Run(cmd)
	relays.close()
	if err == nil {
		summarize(options.Messages, tally.Fields(), options.Explain)
	}
	return status, err
}

// summarize names fields only on request, so that whoever searches the output for a diff finds none.
func summarize(to io.Writer, fields []resources.HiddenField, explain bool) {
	objects := map[string]bool{}
	for _, f := range fields {
		objects[f.Object] = true
		if explain {
			fmt.Fprintf(to, "hooktrail: %s: %s: %s by a %s\n", f.Object, f.Path, f.Op, f.By)
		}
	}
	fmt.Fprintf(to, "hooktrail: hid %s on %s\n", count(len(fields), "injected field"), count(len(objects), "object"))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
