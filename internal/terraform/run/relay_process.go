package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hooktrail/hooktrail/internal/terraform/install"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/run/planfile"
	"github.com/hooktrail/hooktrail/internal/terraform/run/process"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
)

// RelayCommand is the subcommand by which a run starts this program again, to call [Relay].
const RelayCommand = "relay"

// relayJob tells a relay process what to serve. It is the first thing on that process's
// standard input, and the end of the input tells the process to stop.
type relayJob struct {
	Address string
	// Protocol is the version that Terraform has been told to speak.
	Protocol int
	Socket   string
	// Findings is the file to which the relay reports when it stops.
	Findings string
	// Program and Args are Terraform's. Args starts with the program's name.
	Program string
	Args    []string
}

// startRelayProcess returns once the relay listens. Stop waits until it has reported its findings.
func startRelayProcess(job relayJob, terraform process.Process) (stop func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// This program may be there under Terraform's name, which would give it another role.
	cmd := &exec.Cmd{Path: self, Args: []string{"hooktrail", RelayCommand}, Env: terraform.Env, Dir: terraform.Dir, Stderr: os.Stderr}
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err = cmp.Or(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err = cmd.Start(); err != nil {
		return nil, err
	}
	stop = func() {
		_ = input.Close()
		_ = cmd.Wait() // A relay prints its own complaints.
	}
	job.Program, job.Args = terraform.Program, terraform.Args
	var refusal string
	if err = json.NewEncoder(input).Encode(job); err == nil {
		err = json.NewDecoder(output).Decode(&refusal)
	}
	if err != nil || refusal != "" {
		stop()
		return nil, errors.New(cmp.Or(refusal, "the relay ended as it started"))
	}
	return stop, nil
}

// Relay serves one provider to one Terraform, whose environment and working directory this process has.
// It writes one JSON string to output: an empty one when it listens, or else why it will not.
func Relay(ctx context.Context, input io.Reader, output io.Writer) error {
	// Terraform needs its provider while it stops. Ignored signals would stay ignored in child processes.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	var job relayJob
	if err := json.NewDecoder(input).Decode(&job); err != nil {
		return err
	}
	p := &relayProcess{relayJob: job, line: readCommandLine(job.Args[1:])}
	if err := p.start(ctx); err != nil {
		return json.NewEncoder(output).Encode(err.Error())
	}
	if json.NewEncoder(output).Encode("") == nil {
		_, _ = io.Copy(io.Discard, input) // However the input ends, the run is over.
	}
	p.server.Close()
	return p.report()
}

// relayProcess is this process as it does a [relayJob].
type relayProcess struct {
	relayJob
	line    commandLine
	server  *plugin.Server
	adapter *adapter
	// locked is the zero value for a provider that was running already.
	locked install.Provider
	// earlierPlan describes the file that -out names as it was before Terraform wrote it, if it existed.
	earlierPlan os.FileInfo
}

func (p *relayProcess) start(ctx context.Context) error {
	options := OptionsFromEnvironment()
	if err := options.check(); err != nil {
		return err
	}
	upstream, err := p.upstream()
	if err != nil {
		return err
	}
	terraform := newClient(p.Program, p.line, p.isOpenTofu())
	// A saved plan has its own copy of the configuration, which was checked when the plan was made.
	if upstream.Running == nil && p.line.savedPlan() == nil && p.line.touchesResources() {
		if err = terraform.modules().Check(p.locked); err != nil {
			return err
		}
	}
	p.earlierPlan, _ = os.Stat(p.line.out)
	if p.adapter, err = options.newAdapter(install.TypeOf(p.Address), terraform, false); err != nil {
		return err
	}
	upstream.Direct, upstream.Log, upstream.Crashes = install.TypeOf(p.Address) == install.Helm, providerLog(), os.Stderr
	p.server, err = plugin.Start(ctx, p.Socket, upstream, p.adapter.Intercept)
	return err
}

func (p *relayProcess) isOpenTofu() bool {
	return strings.Contains(filepath.Base(p.Args[0]), "tofu") || strings.HasPrefix(p.Address, "registry.opentofu.org/")
}

// upstream returns the provider that Terraform would have used.
func (p *relayProcess) upstream() (plugin.Upstream, error) {
	providers, err := runningProviders()
	if err != nil {
		return plugin.Upstream{}, err
	}
	if users, isRunning := providers[p.Address]; isRunning {
		config, err := users.reattachConfig()
		return plugin.Upstream{Running: config}, err
	}

	const advice = "If another program starts this Terraform by its path, have it use the one on PATH, or put hooktrail run before it"
	locked, err := install.Locked(".")
	if err != nil {
		return plugin.Upstream{}, err
	}
	i := slices.IndexFunc(locked, func(l install.Provider) bool { return l.Address == p.Address })
	if i < 0 || !locked[i].IsInstalled(".") {
		return plugin.Upstream{}, fmt.Errorf("%s is not installed in this working directory: run init. %s", p.Address, advice)
	}
	p.locked = locked[i]
	if protocol, err := protocolOf(p.locked, "."); err == nil && protocol != p.Protocol {
		return plugin.Upstream{}, fmt.Errorf("%s speaks another protocol than the provider where hooktrail was started. %s", p.locked, advice)
	}
	executable, err := p.locked.Executable(".")
	return stockUpstream(executable, p.locked.Version, os.Environ()), err
}

// report guards the plan that Terraform has saved, if that needs it, and hands the findings to the run.
func (p *relayProcess) report() error {
	p.adapter.saveAccepted(os.Stderr)
	findings := p.adapter.findings.Summary()
	saved, err := os.Stat(p.line.out)
	isNew := err == nil && saved.Mode().IsRegular() && (p.earlierPlan == nil || !saved.ModTime().Equal(p.earlierPlan.ModTime()))
	// Where the provider package is installed, a plain apply is filtered too.
	if isNew && p.adapter.PlanNeedsRelay() && !p.locked.IsWrapped(".") {
		findings.PlansToWrap = []string{p.line.out}
		if err = p.guardPlan(); err != nil {
			fmt.Fprintf(os.Stderr, "hooktrail: a plain apply of %q would do harm, and cannot be prevented: %v\n", p.line.out, err)
		}
	}
	return summary.Shared{Path: p.Findings}.Add(findings, func(summary.Summary) error { return nil })
}

func (p *relayProcess) guardPlan() error {
	if p.locked.Address == "" {
		return errors.New("the provider was already running")
	}
	return planfile.Guard(p.line.out, p.Address, p.isOpenTofu())
}
