package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-plugin"

	"github.com/hooktrail/hooktrail/internal/install"
	"github.com/hooktrail/hooktrail/provider/internal/child"
	"github.com/hooktrail/hooktrail/provider/internal/relay"
	"github.com/hooktrail/hooktrail/provider/internal/resources"
)

// reattachVariable names the providers that Terraform finds running and does not start.
const reattachVariable = "TF_REATTACH_PROVIDERS"

// outerVariable holds what [reattachVariable] was before an outer run added its relays.
const outerVariable = "HOOKTRAIL_OUTER_REATTACH"

// withoutOuterRelays takes back what an outer run has added. Its relays are for its own working directory.
func withoutOuterRelays(environment []string) []string {
	original, isInner := os.LookupEnv(outerVariable)
	if !isInner {
		return environment
	}
	return append(environment, reattachVariable+"="+original)
}

// lastValue returns the value that a process would get for a variable.
func lastValue(environment []string, name string) string {
	for _, variable := range slices.Backward(environment) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// running is one provider in [reattachVariable].
type running struct {
	Protocol        plugin.Protocol
	ProtocolVersion int
	Pid             int
	// Test keeps Terraform from killing the process.
	Test bool
	Addr struct{ Network, String string }
}

// relays are the servers of one run, and what Terraform must be told about them.
type relays struct {
	// folder is private and holds every socket.
	folder    string
	servers   []*relay.Server
	providers map[string]running
	// original is the value of [reattachVariable] without the relays.
	original string
	log      io.WriteCloser
}

// startRelays puts a relay before each Kubernetes provider that Terraform would use. Reattached is the value of [reattachVariable].
func startRelays(ctx context.Context, of *run, reattached string, options resources.Options) (_ *relays, err error) {
	r := &relays{folder: of.folder, providers: map[string]running{}, original: reattached}
	dir, messages, reasons := of.line.dir, of.Messages, of.Messages
	if !of.isTerraform {
		reasons = io.Discard // It may well run Terraform in another directory.
	}
	if r.original != "" {
		if err = json.Unmarshal([]byte(r.original), &r.providers); err != nil {
			return nil, fmt.Errorf("reading %s: %w", reattachVariable, err)
		}
	}
	defer func() {
		if err != nil {
			r.close()
		}
	}()
	upstreams, err := r.upstreams(dir, reasons)
	if err != nil {
		return nil, err
	}
	for _, address := range slices.Sorted(maps.Keys(upstreams)) {
		upstream := upstreams[address]
		upstream.Dir, upstream.Log, upstream.Crashes = dir, r.providerLog(messages), messages
		socket := filepath.Join(r.folder, "relay"+strconv.Itoa(len(r.servers)))
		server, err := relay.Start(ctx, socket, upstream, resources.NewFilter(options, &of.findings).Intercept)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", address, err)
		}
		r.servers = append(r.servers, server)
		entry := running{Protocol: plugin.ProtocolGRPC, ProtocolVersion: server.ProtocolVersion(), Pid: os.Getpid(), Test: true}
		entry.Addr.Network, entry.Addr.String = "unix", socket
		r.providers[address] = entry
	}
	return r, nil
}

// upstreams returns the real providers by address: one that is running already,
// or else those that are installed.
func (r *relays) upstreams(dir string, messages io.Writer) (map[string]relay.Upstream, error) {
	upstreams := map[string]relay.Upstream{}
	for address, p := range r.providers {
		if !install.IsKubernetes(address) {
			continue
		}
		var addr net.Addr = &net.UnixAddr{Net: p.Addr.Network, Name: p.Addr.String}
		if p.Addr.Network == "tcp" {
			var err error
			if addr, err = net.ResolveTCPAddr("tcp", p.Addr.String); err != nil {
				return nil, fmt.Errorf("reading %s: %w", reattachVariable, err)
			}
		}
		upstreams[address] = relay.Upstream{Running: &plugin.ReattachConfig{
			Protocol: p.Protocol, ProtocolVersion: cmp.Or(p.ProtocolVersion, 5), Addr: addr, Pid: p.Pid, Test: true,
		}}
	}
	if len(upstreams) > 0 {
		return upstreams, nil
	}

	// Terraform makes the same checks on a provider that is left to it, and explains them best.
	leave := func(reason error) { fmt.Fprintf(messages, "hooktrail: not filtering: %v\n", reason) }
	locked, err := install.Locked(dir)
	if err != nil {
		leave(err)
		return upstreams, nil
	}
	for _, p := range locked {
		executable, err := p.Executable(dir)
		if err != nil {
			leave(err)
			continue
		}
		upstreams[p.Address] = relay.Upstream{Command: func() *exec.Cmd { return providerCommand(executable, dir, r.folder, os.Environ()) }}
	}
	return upstreams, nil
}

func providerCommand(executable, dir, sockets string, environment []string) *exec.Cmd {
	cmd := exec.Command(executable)
	cmd.Dir, cmd.Env = dir, append(slices.Clip(environment), plugin.EnvUnixSocketDir+"="+sockets)
	if !wantsProviderLog() {
		// Otherwise the provider writes trace logs for Terraform to throw away.
		cmd.Env = append(cmd.Env, "TF_LOG_SDK=off", "TF_LOG_PROVIDER_KUBERNETES=off")
	}
	child.Tether(cmd)
	return cmd
}

func wantsProviderLog() bool {
	level := cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG"))
	return level != "" && !strings.EqualFold(level, "off")
}

// providerLog returns where Terraform would have put the provider's log.
func (r *relays) providerLog(stderr io.Writer) io.Writer {
	if !wantsProviderLog() {
		return io.Discard
	}
	if r.log == nil {
		file, err := os.OpenFile(os.Getenv("TF_LOG_PATH"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
		if err != nil {
			return stderr
		}
		r.log = file
	}
	return r.log
}

func (r *relays) environment() []string {
	if len(r.servers) == 0 {
		return nil
	}
	text, _ := json.Marshal(r.providers)
	return []string{reattachVariable + "=" + string(text), outerVariable + "=" + r.original}
}

// close has nobody to report to: Terraform has ended, and its status is the run's.
func (r *relays) close() {
	for _, server := range r.servers {
		server.Close()
	}
	if r.log != nil {
		_ = r.log.Close()
	}
}
