package provider

import (
	"strings"
	"testing"
)

func TestReadCommandLine(t *testing.T) {
	for args, want := range map[string]commandLine{
		"plan":                                    {dir: ".", subcommand: "plan"},
		"-chdir=a=b apply saved -no-color":        {dir: "a=b", subcommand: "apply", operand: "saved"},
		"--chdir=plan init":                       {dir: "plan", subcommand: "init"},
		"-chdir apply plan":                       {dir: "apply", subcommand: "plan"},
		"--chdir dir apply -var-file v.tfvars p":  {dir: "dir", subcommand: "apply", operand: "p"},
		"apply saved -compact-warnings -no-color": {dir: ".", subcommand: "apply", operand: "saved"},
		"plan -help":                              {dir: ".", subcommand: "plan", wantsHelp: true},
	} {
		if got := readCommandLine(strings.Fields(args)); got != want {
			t.Errorf("%s: got %+v, want %+v", args, got, want)
		}
	}
}
