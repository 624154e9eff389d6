package run

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/internal/terraform/summary"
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
	// Command is a command line, starting with the program: Terraform, OpenTofu, or one that starts them from PATH.
	Command []string
	// Explain lists each hidden field before the closing line.
	Explain bool
	// Without lists the repairs to leave out.
	Without []Repair
	// NoDryRuns sends none: an update keeps every injection, and only records and state explain a difference.
	NoDryRuns bool
	// Readmit plans an update for each resource that admission would now give other injections.
	Readmit bool
	// Accept has a plan write the fields that it can take for injections into the root module's file of accepted fields.
	Accept bool
	// Heal plans an update of each Helm release that has drifted, which restores it.
	Heal bool
	// FullRefresh has the provider read each object, also one that hooktrail finds unchanged.
	FullRefresh bool
	// Summary names a file, ending in .json or .md, for what was hidden, what updates will change, and the drift that remains.
	Summary string
	// Messages receives hooktrail's own words. Terraform uses this process's streams.
	Messages io.Writer
}

const (
	explainVariable = "HOOKTRAIL_EXPLAIN"
	withoutVariable = "HOOKTRAIL_WITHOUT_REPAIR"
	summaryVariable = "HOOKTRAIL_SUMMARY"
)

func (o *Options) switches() map[string]*bool {
	return map[string]*bool{
		explainVariable: &o.Explain, "HOOKTRAIL_READMIT": &o.Readmit, "HOOKTRAIL_ACCEPT": &o.Accept, "HOOKTRAIL_NO_DRY_RUNS": &o.NoDryRuns,
		"HOOKTRAIL_FULL_REFRESH": &o.FullRefresh, "HOOKTRAIL_HEAL": &o.Heal,
	}
}

// OptionsFromEnvironment returns the settings in the HOOKTRAIL_* variables.
func OptionsFromEnvironment() Options {
	o := Options{Summary: os.Getenv(summaryVariable)}
	for name, value := range o.switches() {
		*value, _ = strconv.ParseBool(os.Getenv(name))
	}
	for _, name := range strings.FieldsFunc(os.Getenv(withoutVariable), func(r rune) bool { return r == ',' || r == ' ' }) {
		o.Without = append(o.Without, Repair(name))
	}
	return o
}

// environment is the inverse of [OptionsFromEnvironment].
func (o Options) environment() []string {
	without := make([]string, len(o.Without))
	for i, repair := range o.Without {
		without[i] = string(repair)
	}
	variables := []string{summaryVariable + "=" + o.Summary, withoutVariable + "=" + strings.Join(without, ",")}
	for name, value := range o.switches() {
		variables = append(variables, name+"="+strconv.FormatBool(*value))
	}
	return variables
}

func (o Options) check() error {
	for name := range o.switches() {
		// Taken for "off", HOOKTRAIL_NO_DRY_RUNS=yes would send what its user meant to forbid.
		// The explanation does no harm either way, and released pipelines may give it any value.
		if _, err := strconv.ParseBool(cmp.Or(os.Getenv(name), "0")); err != nil && name != explainVariable {
			return fmt.Errorf("%s is %q: set it to 1 or 0", name, os.Getenv(name))
		}
	}
	for _, repair := range o.Without {
		if !slices.Contains(Repairs(), repair) {
			return fmt.Errorf("unknown repair %q: the repairs are %q", repair, Repairs())
		}
	}
	if o.NoDryRuns && o.Readmit {
		return errors.New("--readmit works by dry runs, which --no-dry-runs switches off")
	}
	if o.Summary != "" {
		return summary.File(o.Summary).Check()
	}
	return nil
}
