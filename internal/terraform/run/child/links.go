package child

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

var programNames = []string{"terraform", "tofu"}

// IsBuildOfTerraform reports whether a program is Terraform or OpenTofu itself, and not a script or a version manager's shim.
func IsBuildOfTerraform(program string) bool {
	if info, err := buildinfo.ReadFile(program); err == nil {
		isTerraform := strings.HasPrefix(info.Path, "github.com/hashicorp/terraform") && !strings.Contains(info.Path, "terraform-")
		return isTerraform || strings.HasPrefix(info.Path, "github.com/opentofu/opentofu")
	}
	// Some packagers, such as conda-forge, leave no build information. A shim is a script, or a link to a program of another name.
	target, err := filepath.EvalSymlinks(program)
	return err == nil && hasTerraformsName(target) && !isScript(target)
}

func isScript(program string) bool {
	file, err := os.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 2))
	return string(start) == "#!"
}

func hasTerraformsName(program string) bool {
	return slices.Contains(programNames, strings.TrimRight(strings.TrimSuffix(filepath.Base(program), ".exe"), "0123456789.-_"))
}

// IsTerraform reports whether a program is Terraform or OpenTofu, or is named as a version or wrapper of one is.
func IsTerraform(program string) bool {
	return hasTerraformsName(program) || IsBuildOfTerraform(program)
}

// targetName is a file beside a link. It holds the path of the program that the link stands for.
const targetName = ".hooktrail-target"

// Link has a command find this program wherever it looks for Terraform or OpenTofu:
// first on its PATH, and in the settings that give Terragrunt a path. The links go into folder.
func Link(cmd *exec.Cmd, folder string) error {
	onPath := filepath.Join(folder, "bin")
	err := os.Mkdir(onPath, 0o700)
	for _, name := range programNames {
		// Terragrunt takes tofu if there is one.
		if _, missing := Find(name); missing == nil && err == nil {
			_, err = linkIn(onPath, name)
		}
	}
	cmd.Env = append(cmd.Env, "PATH="+onPath+string(os.PathListSeparator)+os.Getenv("PATH"))

	count := 0
	linked := func(program string) string {
		target, missing := Find(program)
		if missing != nil || slices.Contains(programNames, program) {
			return program
		}
		count++
		link, failure := linkTo(target, filepath.Join(folder, "bin"+strconv.Itoa(count)))
		err = errors.Join(err, failure)
		return link
	}
	for _, variable := range []string{"TG_TF_PATH", "TERRAGRUNT_TFPATH"} {
		if program := os.Getenv(variable); program != "" {
			cmd.Env = append(cmd.Env, variable+"="+linked(program))
		}
	}
	for i, arg := range cmd.Args {
		if program, isPath := strings.CutPrefix(arg, "--tf-path="); isPath {
			cmd.Args[i] = "--tf-path=" + linked(program)
		} else if i > 0 && cmd.Args[i-1] == "--tf-path" {
			cmd.Args[i] = linked(arg)
		}
	}
	if err != nil {
		return fmt.Errorf("making links for %s to find: %w", cmd.Args[0], err)
	}
	return nil
}

func linkTo(target, folder string) (string, error) {
	name := "terraform"
	if strings.Contains(filepath.Base(target), "tofu") {
		name = "tofu"
	}
	target, err := filepath.Abs(target)
	if err == nil {
		err = errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(folder, targetName), []byte(target), 0o600))
	}
	if err != nil {
		return "", err
	}
	return linkIn(folder, name)
}

func linkIn(folder, name string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	link := filepath.Join(folder, name)
	if runtime.GOOS == "windows" {
		// A symbolic link needs a privilege there.
		return link + ".exe", os.Link(self, link+".exe")
	}
	return link, os.Symlink(self, link)
}
