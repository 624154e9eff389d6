package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

const preamble = `terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
    %s
  }
}
variable "ns" { type = string }
variable "v" { default = "1" }
`

// Setting says where and with what a scenario is played.
type Setting struct {
	// Namespace is var.ns. Plays that share a cluster need different ones.
	Namespace string
	CLI       lab.CLI
	Provider  lab.Provider
	// Packaged has plain Terraform run the provider package. No step may then be a stock one.
	Packaged bool
	// MinimalPatches has the webhooks patch only what they change. By default they replace whole top-level fields.
	MinimalPatches bool
	// WaitLimit bounds a wait step. The default is three minutes.
	WaitLimit time.Duration
	// Released is the path of an earlier hooktrail binary, for the steps that ask for it.
	Released string
}

// ClusterOptions describe a cluster on which every key of the format works.
func ClusterOptions() lab.Options {
	return lab.Options{
		AuditPolicy:             lab.WritesAuditPolicy,
		MutatingAdmissionPolicy: true,
		Controllers:             []string{"serviceaccount", "serviceaccount-token", "deployment", "persistentvolume-binder", "clusterrole-aggregation"},
		ControllerAccounts:      true,
	}
}

// Play is one scenario in its own namespace and working directory.
type Play struct {
	scenario  *Scenario
	cluster   *lab.Cluster
	namespace string
	workspace *lab.Workspace
	waitLimit time.Duration
	released  string
	// recorder is set while the play's own recorder runs.
	recorder       *lab.Process
	recorderBinary string
	denying        bool

	mu sync.Mutex
	// edits holds each webhook's present edits, which steps replace while the webhooks read them.
	edits [][]Edit
}

// PlayFile plays one file with Terraform and provider 3, in a namespace named after it. The recorder must be running,
// unless the scenario [Scenario.OwnsRecorder].
func PlayFile(ctx context.Context, cluster *lab.Cluster, path string) error {
	s, err := Load(path)
	if err != nil {
		return err
	}
	p, err := s.SetUp(ctx, cluster, Setting{Namespace: Name(path)})
	if err != nil {
		return err
	}
	return p.Run(ctx)
}

// SetUp makes everything that precedes the scenario's steps. If the scenario is AppliedBeforeInstall, that includes
// a plain apply, and the caller starts the recorder only afterwards.
func (s *Scenario) SetUp(ctx context.Context, cluster *lab.Cluster, setting Setting) (*Play, error) {
	p := &Play{scenario: s, cluster: cluster, namespace: setting.Namespace, waitLimit: cmp.Or(setting.WaitLimit, 3*time.Minute), released: setting.Released}
	if err := p.createObjects(ctx); err != nil {
		return nil, err
	}
	if err := p.addWebhooks(ctx, !setting.MinimalPatches); err != nil {
		return nil, err
	}
	for i, policy := range s.Policies {
		err := cluster.AddPolicy(ctx, lab.Policy{Name: p.numbered(i), Namespace: p.namespace, Resources: policy.Resources, Patch: policy.Patch})
		if err != nil {
			return nil, err
		}
	}
	var kubectlProvider string
	if strings.Contains(s.Terraform, "kubectl_") {
		kubectlProvider = `kubectl = { source = "hashicorp/kubectl" }`
	}
	var files map[string]string
	if s.Chart != "" {
		files = map[string]string{"chart/Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0}", "chart/templates/all.yaml": s.Chart}
	}
	env := []string{"TF_VAR_ns=" + p.namespace}
	for name, value := range s.Env {
		env = append(env, name+"="+value)
	}
	var err error
	p.workspace, err = cluster.NewWorkspace(ctx, lab.WorkspaceOptions{
		Name:     p.namespace,
		Config:   fmt.Sprintf(preamble, kubectlProvider) + s.Terraform,
		Files:    files,
		CLI:      setting.CLI,
		Provider: setting.Provider,
		Packaged: setting.Packaged,
		Env:      env,
	})
	if err == nil && s.AppliedBeforeInstall {
		err = p.step(ctx, Step{Apply: "ok", Stock: true})
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Play) addWebhooks(ctx context.Context, coarse bool) error {
	for i, hook := range p.scenario.Webhooks {
		p.mu.Lock()
		p.edits = append(p.edits, hook.Edits)
		p.mu.Unlock()
		err := p.cluster.AddWebhook(ctx, lab.Webhook{
			Name:         p.numbered(i),
			Namespace:    p.namespace,
			Resources:    hook.Resources,
			Operations:   hook.Operations,
			Reinvocation: hook.Reinvocation,
			CoarsePatch:  coarse,
			Edit: func(object *unstructured.Unstructured, request *admissionv1.AdmissionRequest) error {
				if hook.SkipsDryRuns && *request.DryRun {
					return nil
				}
				return p.mutate(i, object.Object)
			},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Play) binary(released bool) (string, error) {
	if !released {
		return p.cluster.Binary()
	}
	if p.released == "" {
		return "", errors.New("this play has no released binary")
	}
	return p.released, nil
}

// expand puts the namespace in the place of $ns.
func (p *Play) expand(text string) string { return strings.ReplaceAll(text, "$ns", p.namespace) }

// numbered names the scenario's webhook or policy with that index.
func (p *Play) numbered(i int) string { return fmt.Sprintf("%s-%d", p.namespace, i) }

func (p *Play) mutate(webhook int, object map[string]any) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, edit := range p.edits[webhook] {
		if err := edit.apply(object); err != nil {
			return err
		}
	}
	return nil
}

// Run takes the steps in order, and returns the first that falls short. It then removes the scenario's webhooks and
// policies, whose match conditions would slow every later write, and stops its own recorder.
func (p *Play) Run(ctx context.Context) error {
	return errors.Join(p.TakeSteps(ctx), p.TearDown(ctx))
}

// TearDown is the second half of [Play.Run].
func (p *Play) TearDown(ctx context.Context) error {
	errs := []error{p.stopRecorder(ctx)}
	for i := range p.scenario.Webhooks {
		errs = append(errs, p.cluster.RemoveWebhook(ctx, p.numbered(i)))
	}
	for i := range p.scenario.Policies {
		errs = append(errs, p.cluster.RemovePolicy(ctx, p.numbered(i)))
	}
	if p.denying {
		errs = append(errs, p.cluster.Deny(ctx, p.namespace, ""))
	}
	return errors.Join(errs...)
}

// TakeSteps is the first half of [Play.Run].
func (p *Play) TakeSteps(ctx context.Context) error {
	if p.scenario.OwnsRecorder() {
		if err := p.startRecorder(ctx, p.scenario.Steps[0].Recorder == "released"); err != nil {
			return err
		}
	}
	for i, step := range p.scenario.Steps {
		if err := p.step(ctx, step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}
