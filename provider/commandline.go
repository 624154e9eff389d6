package provider

import (
	"slices"
	"strings"
)

// commandLine is what the relay needs to know of Terraform's arguments.
type commandLine struct {
	dir        string
	subcommand string
	wantsHelp  bool
}

func readCommandLine(args []string) commandLine {
	line := commandLine{dir: "."}
	for _, arg := range args {
		switch dir, isChdir := strings.CutPrefix(arg, "-chdir="); {
		case arg == "-help" || arg == "--help" || arg == "-h":
			line.wantsHelp = true
		case line.subcommand != "":
		case isChdir:
			line.dir = dir
		case !strings.HasPrefix(arg, "-"):
			line.subcommand = arg
		}
	}
	return line
}

// touchesResources reports whether the command reads, plans or changes resources.
func (l commandLine) touchesResources() bool {
	return !l.wantsHelp && slices.Contains([]string{"plan", "apply", "destroy", "refresh", "import", "test"}, l.subcommand)
}
