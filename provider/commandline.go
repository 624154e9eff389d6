package provider

import (
	"archive/zip"
	"bytes"
	"io/fs"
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
	// last is the final argument, which is where a saved plan is named.
	last string
}

func readCommandLine(args []string) commandLine {
	line := commandLine{dir: "."}
	for _, arg := range args {
		line.last = arg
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

// appliesPlainPlan reports whether the command applies a saved plan in which
// hooktrail had no part. An encrypted plan cannot be read, and counts as hooktrail's.
func (l commandLine) appliesPlainPlan() bool {
	if l.subcommand != "apply" {
		return false
	}
	archive, err := zip.OpenReader(inDir(l.dir, l.last))
	if err != nil {
		return false
	}
	defer archive.Close()
	changes, err := fs.ReadFile(archive, "tfplan")
	return err == nil && !bytes.Contains(changes, []byte(resources.PlanMarker))
}

// inDir resolves a path as Terraform does after -chdir.
func inDir(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
