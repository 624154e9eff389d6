package run

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes"
	"github.com/hooktrail/hooktrail/internal/terraform/run/planfile"
)

// commandLine is what the relay needs to know of Terraform's arguments.
type commandLine struct {
	dir        string
	subcommand string
	// subcommandAt is the position of the subcommand among the arguments.
	subcommandAt int
	wantsHelp    bool
	// refreshOnly is true if Terraform refreshes resources and plans none.
	refreshOnly                bool
	noRefresh, generatesConfig bool
	// out is the file in which a plan is saved.
	out string
	// operand is the last argument that is no flag, which is where a saved plan is named.
	operand string
}

// readCommandLine reads the arguments, and those that Terraform takes from the TF_CLI_ARGS variables.
func readCommandLine(args []string) commandLine {
	line := commandLine{dir: "."}
	for count := len(args); len(args) > 0 && line.subcommand == ""; {
		var name, value string
		switch name, value, args = nextArgument(args); name {
		case "chdir":
			line.dir = value
		case "help", "h":
			line.wantsHelp = true
		case "":
			line.subcommand, line.subcommandAt = value, count-len(args)-1
		}
	}
	line.refreshOnly = line.subcommand == "refresh"
	for args = slices.Concat(argsIn("TF_CLI_ARGS_"+line.subcommand), argsIn("TF_CLI_ARGS"), args); len(args) > 0; {
		var name, value string
		switch name, value, args = nextArgument(args); name {
		case "out":
			line.out = value
		case "generate-config-out":
			line.generatesConfig = true
		case "refresh":
			refreshes, _ := strconv.ParseBool(value)
			line.noRefresh = !refreshes
		case "refresh-only":
			line.refreshOnly, _ = strconv.ParseBool(value)
		case "help", "h":
			line.wantsHelp = true
		case "":
			line.operand = value
		}
	}
	return line
}

// nextArgument takes a flag with its value, or an argument that is no flag and so has no name.
func nextArgument(args []string) (name, value string, rest []string) {
	if !strings.HasPrefix(args[0], "-") {
		return "", args[0], args[1:]
	}
	name, value, hasValue := strings.Cut(strings.TrimPrefix(args[0][1:], "-"), "=")
	switch {
	case hasValue:
		return name, value, args[1:]
	case (name == "chdir" || name == "out") && len(args) > 1:
		return name, args[1], args[2:]
	case name == "":
		return args[0], "", args[1:]
	}
	return name, "true", args[1:]
}

func argsIn(variable string) []string {
	args, _ := new(shellwords.Parser).Parse(os.Getenv(variable)) // Terraform refuses a value that does not parse.
	return args
}

// touchesResources reports whether the command reads, plans or changes resources.
func (l commandLine) touchesResources() bool {
	return !l.wantsHelp && slices.Contains([]string{"plan", "apply", "destroy", "refresh", "import", "test"}, l.subcommand)
}

// savedPlan returns the plan that the command applies, or nil. It must be called in Terraform's working directory.
func (l commandLine) savedPlan() *kubernetes.SavedPlan {
	if l.subcommand != "apply" {
		return nil
	}
	// The operand may also be the value of a flag, such as -var-file.
	changes, isPlan := planfile.Changes(l.operand)
	if !isPlan {
		return nil
	}
	return &kubernetes.SavedPlan{Changes: changes}
}
