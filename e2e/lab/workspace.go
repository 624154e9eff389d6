package lab

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// CLI is the name of a program that runs Terraform configurations.
type CLI string

// The programs that a workspace can use.
const (
	Terraform CLI = "terraform"
	OpenTofu  CLI = "tofu"
)

// WorkspaceOptions describe a Terraform working directory.
type WorkspaceOptions struct {
	// Name starts the name of the folder.
	Name string
	// Config is the content of main.tf. It needs neither a provider block nor required_providers.
	Config string
	// Files are further files, by slash-separated relative path.
	Files map[string]string
	// CLI defaults to Terraform.
	CLI CLI
	// Provider defaults to Provider3.
	Provider Provider
	// Env holds extra NAME=value settings, such as TF_VAR_ns=shop.
	Env []string
	// SkipInit leaves `init` to the caller; see [Provider.Mirror].
	SkipInit bool
	// Packaged installs what `hooktrail provider mirror` makes of the providers. Every command is then filtered, with no prefix.
	Packaged bool
}

// Workspace is a Terraform working directory whose providers act as the cluster's Deployer. Its commands run
// without colour or prompts, and are appended to transcript.txt in Dir.
type Workspace struct {
	Dir string
	// Program is the path of terraform or tofu.
	Program string
	// Env is added to every command's environment. Of two settings with one name, the later wins.
	Env []string

	cluster  *Cluster
	user     *User
	packaged bool
}

// NewWorkspace writes a working directory and initializes it from the pinned providers.
func (c *Cluster) NewWorkspace(ctx context.Context, options WorkspaceOptions) (*Workspace, error) {
	program, err := Tool(string(cmp.Or(options.CLI, Terraform)))
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(c.Dir, cmp.Or(options.Name, "workspace")+"-")
	if err != nil {
		return nil, err
	}
	w := &Workspace{Dir: dir, Program: program, Env: options.Env, cluster: c, user: c.Deployer, packaged: options.Packaged}
	if err := w.WriteFile("main.tf", options.Config); err != nil {
		return nil, err
	}
	for name, content := range options.Files {
		if err := w.WriteFile(name, content); err != nil {
			return nil, err
		}
	}
	if options.SkipInit {
		return w, nil
	}
	mirror, err := cmp.Or(options.Provider, Provider3).Mirror()
	if err == nil && options.Packaged {
		mirror, err = c.packagedMirror(ctx, mirror)
	}
	if err != nil {
		return nil, err
	}
	result, err := w.Plain(ctx, "init", "-plugin-dir="+mirror)
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("%s init failed:\n%s", program, result.Output)
	}
	return w, err
}

// packagedMirror wraps a mirror once for each cluster.
func (c *Cluster) packagedMirror(ctx context.Context, stock string) (string, error) {
	c.packaging.Lock()
	defer c.packaging.Unlock()
	mirror := filepath.Join(c.Dir, "packaged-"+filepath.Base(stock))
	if _, err := os.Stat(mirror); err == nil {
		return mirror, nil
	}
	result, err := c.Hooktrail(ctx, c.Deployer, "provider", "mirror", "--from", stock, mirror)
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("provider mirror failed:\n%s", result.Output)
	}
	return mirror, err
}

// As returns the same working directory with commands that act as another user, and have env (NAME=value) added.
func (w *Workspace) As(user *User, env ...string) *Workspace {
	other := *w
	other.user, other.Env = user, slices.Concat(w.Env, env)
	return &other
}

// WriteFile writes a file below Dir, making its folders.
func (w *Workspace) WriteFile(name, content string) error {
	path := filepath.Join(w.Dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// Plain runs `terraform ARGS`. An exit status other than 0 is a result, not an error.
func (w *Workspace) Plain(ctx context.Context, args ...string) (Result, error) {
	return w.Run(ctx, w.Program, args...)
}

// Wrapped runs `hooktrail run -- terraform ARGS`, unless the workspace is packaged.
func (w *Workspace) Wrapped(ctx context.Context, args ...string) (Result, error) {
	if w.packaged {
		return w.Plain(ctx, args...)
	}
	return w.Hooktrail(ctx, append([]string{"run", "--", w.Program}, args...)...)
}

// Hooktrail runs `hooktrail ARGS` in the workspace, as in Hooktrail(ctx, "run", "--explain", "--", w.Program, "plan").
func (w *Workspace) Hooktrail(ctx context.Context, args ...string) (Result, error) {
	binary, err := w.cluster.Binary()
	if err != nil {
		return Result{}, err
	}
	return w.Run(ctx, binary, args...)
}

// Run runs any program in the workspace.
func (w *Workspace) Run(ctx context.Context, program string, args ...string) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := w.Command(ctx, program, args...)
	result, err := Run(cmd)
	if err != nil {
		return result, err
	}
	if ctx.Err() != nil {
		return result, fmt.Errorf("%s: %w\n%s", cmd, ctx.Err(), result.Output)
	}
	transcript, err := os.OpenFile(filepath.Join(w.Dir, "transcript.txt"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return result, err
	}
	defer transcript.Close()
	_, err = fmt.Fprintf(transcript, "$ %s\n%s[exit status %d]\n\n", cmd, result.Output, result.ExitCode)
	return result, err
}

// Command prepares a program to run in the workspace, for callers that need its input, its signals or its process.
func (w *Workspace) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := command(ctx, w.user, program, args...)
	cmd.Dir = w.Dir
	cmd.Env = append(cmd.Env, "CHECKPOINT_DISABLE=1", "TF_INPUT=0", "TF_CLI_CONFIG_FILE="+os.DevNull)
	for _, subcommand := range []string{"init", "validate", "plan", "apply", "destroy", "refresh", "import", "show", "output"} {
		cmd.Env = append(cmd.Env, "TF_CLI_ARGS_"+subcommand+"=-no-color")
	}
	cmd.Env = append(cmd.Env, w.Env...)
	return cmd
}
