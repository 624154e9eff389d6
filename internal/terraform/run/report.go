package run

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/terraform/install"
	"github.com/hooktrail/hooktrail/internal/terraform/run/configuration"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
)

// findingsVariable names the file through which each run within another reports to that, and not to the user.
const findingsVariable = "HOOKTRAIL_OUTER_FINDINGS"

// findings returns the file to which relays and inner runs report.
func (r *run) findings() summary.Shared {
	return summary.Shared{Path: filepath.Join(r.folder, "findings.json")}
}

// reportToOuter reports whether there is an outer run. One that has ended has taken its folder with it.
func reportToOuter(s summary.Summary) bool {
	path := os.Getenv(findingsVariable)
	return path != "" && summary.Shared{Path: path}.Add(s, func(summary.Summary) error { return nil }) == nil
}

func (r *run) report() error {
	return r.findings().Add(summary.Summary{}, func(all summary.Summary) error {
		if r.Summary != "" && len(all.Resources) > 0 {
			all.NameResources(r.state(), configuration.Read(r.line.dir, true).Follow)
		}
		if reportToOuter(all) {
			return nil
		}
		switch {
		case all.Filtered:
		case r.isTerraform:
			fmt.Fprintln(r.Messages, "hooktrail: nothing was filtered: Terraform used no Kubernetes or Helm provider behind hooktrail")
		default:
			fmt.Fprintf(r.Messages, "hooktrail: nothing was filtered: %s started no terraform or tofu from PATH that used the Kubernetes or Helm provider\n", r.Command[0])
		}
		if all.Filtered || r.isTerraform {
			all.WriteLines(r.Messages, r.Explain, r.adviceOn(all.PlansToWrap))
		}
		if r.Summary == "" {
			return nil
		}
		return summary.File(r.Summary).Write(all)
	})
}

// adviceOn says how to apply saved plans. Terraform has just recommended a plain apply.
func (r *run) adviceOn(plansToWrap []string) string {
	if len(plansToWrap) == 0 {
		return ""
	}
	// The command that applies a plan is known only if this one has Terraform's own arguments.
	if len(plansToWrap) > 1 || r.line.subcommand != "plan" || r.line.out != plansToWrap[0] {
		return "apply " + shellWords(plansToWrap, " and ") + " only through hooktrail run"
	}
	beforeSubcommand := r.Command[:r.line.subcommandAt+1]
	return "apply this plan with: hooktrail run -- " + shellWords(slices.Concat(beforeSubcommand, []string{"apply", r.line.out}), " ")
}

var needsQuotes = regexp.MustCompile(`[^\w@%+=:,./-]`)

// shellWords joins words, each quoted for a POSIX shell if it needs that.
func shellWords(words []string, separator string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if needsQuotes.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, separator)
}

// state returns the state file, or nil. Pulling it starts no provider, and takes no lock.
func (r *run) state() []byte {
	if !r.isTerraform {
		return localState(r.line.dir)
	}
	text, _ := r.command("-chdir="+r.line.dir, "state", "pull").Output() // Without it, resources go by their objects alone.
	return text
}

// localState returns the state of the local backend's current workspace, or nil.
func localState(dir string) []byte {
	if workspace := install.Workspace(dir); workspace != "default" {
		dir = filepath.Join(dir, "terraform.tfstate.d", workspace)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	return text
}
