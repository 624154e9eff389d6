package lab

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// StartRecorder runs `hooktrail serve --local` with extra flags, and returns once the API server calls its two
// webhooks. [Cluster.StopRecorder] undoes it.
func (c *Cluster) StartRecorder(ctx context.Context, flags ...string) (*Process, error) {
	binary, err := c.Binary()
	if err != nil {
		return nil, err
	}
	return c.StartRecorderFrom(ctx, binary, flags...)
}

// StartRecorderWithPolicy is [Cluster.StartRecorder] with the text of a policy file.
func (c *Cluster) StartRecorderWithPolicy(ctx context.Context, policy string) (*Process, error) {
	file := filepath.Join(c.Dir, "policy.yaml")
	if err := os.WriteFile(file, []byte(policy), 0o600); err != nil {
		return nil, err
	}
	return c.StartRecorder(ctx, "--policy", file)
}

// StartRecorderFrom is [Cluster.StartRecorder] with another hooktrail binary than the cluster's.
func (c *Cluster) StartRecorderFrom(ctx context.Context, binary string, flags ...string) (*Process, error) {
	// A recorder that was killed leaves its configurations behind, so only newer ones count.
	stale, err := c.recorderConfigurationVersions(ctx)
	if err != nil {
		return nil, err
	}
	recorder, err := c.Spawn(nil, binary, append([]string{"serve", "--local"}, flags...)...)
	if err != nil {
		return nil, err
	}
	err = recorder.WaitFor(ctx, "the recorder's webhook configurations", func(ctx context.Context) error {
		current, err := c.recorderConfigurationVersions(ctx)
		if fresh := current.Difference(stale).Len(); err == nil && fresh < 2 {
			return fmt.Errorf("%d of 2 are registered", fresh)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return recorder, c.SyncWebhooks(ctx)
}

// StopRecorder ends a recorder, and returns once the API server no longer calls it.
func (c *Cluster) StopRecorder(ctx context.Context, recorder *Process) error {
	if err := recorder.Stop(); err != nil {
		return fmt.Errorf("stopping the recorder: %w\n%s", err, recorder.Log())
	}
	return c.SyncWebhooks(ctx)
}

func (c *Cluster) recorderConfigurationVersions(ctx context.Context) (sets.Set[string], error) {
	list, err := c.configurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	versions := sets.New[string]()
	for _, configuration := range list.Items {
		if strings.Contains(configuration.Name, "hooktrail") {
			versions.Insert(configuration.ResourceVersion)
		}
	}
	return versions, nil
}
