package run

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/run/child"
)

// stockUpstream returns the unmodified provider, to be started in this process's working directory.
func stockUpstream(executable, version string, environment []string) plugin.Upstream {
	if !wantsProviderLog() {
		// Otherwise the provider writes trace logs for Terraform to throw away.
		environment = append(environment, "TF_LOG_SDK=off", "TF_LOG_PROVIDER_KUBERNETES=off", "TF_LOG_PROVIDER_HELM=off")
	}
	return plugin.Upstream{Version: version, Command: func() *exec.Cmd {
		cmd := exec.Command(executable)
		cmd.Env = slices.Clone(environment)
		child.Tether(cmd)
		return cmd
	}}
}

func wantsProviderLog() bool {
	level := cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG"))
	return level != "" && !strings.EqualFold(level, "off")
}

// providerLog returns where Terraform would have put the log of a provider that it had started. It stays open until this process ends.
func providerLog() io.Writer {
	if !wantsProviderLog() {
		return io.Discard
	}
	file, err := os.OpenFile(os.Getenv("TF_LOG_PATH"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return os.Stderr
	}
	return file
}
