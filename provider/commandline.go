package provider

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/provider/internal/resources"
)

// commandLine is what the relay needs to know of Terraform's arguments.
type commandLine struct {
	dir        string
	subcommand string
	wantsHelp  bool
	// operand is the last argument that is no flag, which is where a saved plan is named.
	operand string
}

func readCommandLine(args []string) commandLine {
	line := commandLine{dir: "."}
	for i, arg := range args {
		name, dir, _ := strings.Cut(arg, "=")
		isChdir := isChdirFlag(name)
		if i > 0 && isChdirFlag(args[i-1]) {
			dir, isChdir = arg, true
		}
		switch {
		case arg == "-help" || arg == "--help" || arg == "-h":
			line.wantsHelp = true
		case line.subcommand != "" && !strings.HasPrefix(arg, "-"):
			line.operand = arg
		case line.subcommand != "":
		case isChdir:
			line.dir = dir
		case !strings.HasPrefix(arg, "-"):
			line.subcommand = arg
		}
	}
	return line
}

func isChdirFlag(arg string) bool { return arg == "-chdir" || arg == "--chdir" }

// touchesResources reports whether the command reads, plans or changes resources.
func (l commandLine) touchesResources() bool {
	return !l.wantsHelp && slices.Contains([]string{"plan", "apply", "destroy", "refresh", "import", "test"}, l.subcommand)
}

// savedPlan returns the plan file that the command applies, or nil. Terraform takes some flags after it.
func (l commandLine) savedPlan() *resources.SavedPlan {
	if l.subcommand != "apply" || l.operand == "" {
		return nil
	}
	name := inDir(l.dir, l.operand)
	archive, err := zip.OpenReader(name)
	if err != nil {
		if isEncrypted(name) {
			return &resources.SavedPlan{}
		}
		return nil
	}
	defer archive.Close()
	changes, _ := fs.ReadFile(archive, "tfplan")
	return &resources.SavedPlan{Changes: changes}
}

// isEncrypted recognises OpenTofu's envelope. Any other file is the value of a flag, such as -var-file.
func isEncrypted(name string) bool {
	var envelope struct {
		Version string `json:"encryption_version"`
	}
	text, err := os.ReadFile(name)
	return err == nil && json.Unmarshal(text, &envelope) == nil && envelope.Version != ""
}

// inDir resolves a path as Terraform does after -chdir.
func inDir(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
