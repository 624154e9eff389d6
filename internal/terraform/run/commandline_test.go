package run

import (
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestReadCommandLine(t *testing.T) {
	for args, want := range map[string]commandLine{
		"plan":                                    {dir: ".", subcommand: "plan"},
		"-chdir=a=b apply saved -no-color":        {dir: "a=b", subcommand: "apply", subcommandAt: 1, operand: "saved"},
		"--chdir=plan init":                       {dir: "plan", subcommand: "init", subcommandAt: 1},
		"-chdir apply plan":                       {dir: "apply", subcommand: "plan", subcommandAt: 2},
		"--chdir dir apply -var-file v.tfvars p":  {dir: "dir", subcommand: "apply", subcommandAt: 2, operand: "p"},
		"apply saved -compact-warnings -no-color": {dir: ".", subcommand: "apply", operand: "saved"},
		"plan -help":                              {dir: ".", subcommand: "plan", wantsHelp: true},
		"plan -out saved --refresh-only":          {dir: ".", subcommand: "plan", out: "saved", refreshOnly: true},
		"plan -refresh-only=false -out=a=b":       {dir: ".", subcommand: "plan", out: "a=b"},
		"refresh":                                 {dir: ".", subcommand: "refresh", refreshOnly: true},
	} {
		if got := readCommandLine(strings.Fields(args)); got != want {
			t.Errorf("%s: got %+v, want %+v", args, got, want)
		}
	}
}

func TestArgumentsInVariablesCount(t *testing.T) {
	t.Setenv("TF_CLI_ARGS", "-refresh-only")
	t.Setenv("TF_CLI_ARGS_plan", `-out="my plan"`)
	line := readCommandLine([]string{"plan"})
	assert.Equal(t, "the plan", line.out, "my plan")
	assert.Equal(t, "only a refresh", line.refreshOnly, true)
	assert.Equal(t, "the plan on the command line", readCommandLine([]string{"plan", "-out=own"}).out, "own")
}

func TestTheClosingLineGivesACommandOnlyWhereItIsKnown(t *testing.T) {
	for _, test := range []struct {
		command, plans []string
		want           string
	}{
		{[]string{"terraform", "plan", "-out=saved"}, nil, ""},
		{[]string{"./tf.sh", "plan", "-out=saved", "-var=a=b"}, []string{"saved"}, "apply this plan with: hooktrail run -- ./tf.sh apply saved"},
		{[]string{"tofu", "-chdir=a b", "plan", "-out", "it's"}, []string{"it's"}, `apply this plan with: hooktrail run -- tofu '-chdir=a b' apply 'it'\''s'`},
		{[]string{"make", "plan"}, []string{"a", "b"}, "apply a and b only through hooktrail run"},
	} {
		r := &run{Options: Options{Command: test.command}, line: readCommandLine(test.command[1:])}
		assert.Equal(t, strings.Join(test.command, " "), r.adviceOn(test.plans), test.want)
	}
}
