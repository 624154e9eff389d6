// Package probes registers the recorder between other webhooks, so that a dry run shows what each of them does.
package probes

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	registrationclient "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/record"
)

const (
	// patience bounds the wait for API servers to load the probes, and each request that adds or removes one.
	patience = 30 * time.Second
	// laterPatience is for the other API servers, once one has.
	laterPatience = 2 * time.Second
)

// Set is the probes of one run: webhook configurations that call the recorder before the first
// other configuration and after each. They match only dry runs whose trail has the run's token.
type Set struct {
	client   registrationclient.MutatingWebhookConfigurationInterface
	template installation.Configuration
	names    []string
	// traced[i] is the configuration between names[i] and names[i+1].
	traced []string
	// attempted counts the names that may exist in the cluster.
	attempted int
	// loaded is set once a dry run has passed every probe.
	loaded atomic.Bool
}

// Plan returns the probes around each configuration that acts on one of the kinds. It registers nothing.
func Plan(client *cluster.Client, in installation.Installation, kinds []cluster.Kind, token string) (*Set, error) {
	if in.Record == nil {
		return nil, errors.New("--trace needs the recorder, which is not installed")
	}
	plan := &Set{client: client.Configurations(), template: probeTemplate(in.Record.Webhooks[0], token)}
	for _, c := range in.Others {
		if slices.ContainsFunc(c.Webhooks, func(w registrationv1.MutatingWebhook) bool {
			return slices.ContainsFunc(kinds, func(kind cluster.Kind) bool {
				return installation.Covers(w, kind, registrationv1.Create) || installation.Covers(w, kind, registrationv1.Update)
			})
		}) {
			plan.traced = append(plan.traced, c.Name)
		}
	}
	if len(plan.traced) == 0 {
		return plan, nil
	}
	bounds := slices.Concat([]string{"0"}, plan.traced, []string{"~"})
	for i := range len(bounds) - 1 {
		name, found := nameBetween(bounds[i], bounds[i+1], "hooktrail-probe-"+token[:8])
		if !found {
			return nil, fmt.Errorf("no name for a probe sorts between the configurations %q and %q", bounds[i], bounds[i+1])
		}
		plan.names = append(plan.names, name)
	}
	return plan, nil
}

// nameBetween extends low by dashes, which sort before anything else that a name can hold.
func nameBetween(low, high, suffix string) (string, bool) {
	for dashes := "-"; len(low+dashes+suffix) <= validation.DNS1123SubdomainMaxLength; dashes += "-" {
		if name := low + dashes + suffix; name < high {
			return name, true
		}
	}
	return "", false
}

func probeTemplate(recorder registrationv1.MutatingWebhook, token string) installation.Configuration {
	address := *recorder.ClientConfig.DeepCopy()
	path := "/" + string(trail.Probe)
	if address.Service != nil {
		address.Service.Path = &path
	} else if at, err := url.Parse(*address.URL); err == nil {
		address.URL = new(at.JoinPath("..", path).String())
	}
	return installation.Configuration{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{installation.HookLabel: string(trail.Probe)}},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name:                    "probe.hooktrail.admission.kubernetes.io",
			ClientConfig:            address,
			AdmissionReviewVersions: []string{"v1"},
			FailurePolicy:           new(registrationv1.Ignore),
			SideEffects:             new(registrationv1.SideEffectClassNone),
			TimeoutSeconds:          recorder.TimeoutSeconds,
			ReinvocationPolicy:      new(registrationv1.IfNeededReinvocationPolicy),
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
				Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"*"}},
			}},
			MatchConditions: []registrationv1.MatchCondition{{
				Name: "this-dry-run",
				Expression: fmt.Sprintf("has(request.dryRun) && request.dryRun && has(object.metadata.selfLink) && object.metadata.selfLink.startsWith(%q)",
					trail.Prefix+token),
			}},
		}},
	}
}

// uninterrupted keeps an interrupt from cutting a request short, after which it would be unknown what exists.
func uninterrupted(ctx context.Context, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return request(ctx)
}

// Create registers the probes. Call [Set.Remove] after an error too.
func (p *Set) Create(ctx context.Context) error {
	for _, name := range p.names {
		probe := p.template.DeepCopy()
		probe.Name = name
		err := uninterrupted(ctx, func(ctx context.Context) error {
			_, err := p.client.Create(ctx, probe, metav1.CreateOptions{})
			return err
		})
		if apierrors.IsForbidden(err) {
			return fmt.Errorf("--trace needs the right to create and delete mutating webhook configurations: %w", err)
		}
		if p.attempted++; err != nil || ctx.Err() != nil {
			return errors.Join(err, context.Cause(ctx))
		}
	}
	return nil
}

// Remove deletes the probes, even if ctx has ended.
func (p *Set) Remove(ctx context.Context) error {
	var left []string
	var cause error
	for _, name := range p.names[:p.attempted] {
		err := uninterrupted(ctx, func(ctx context.Context) error { return p.client.Delete(ctx, name, metav1.DeleteOptions{}) })
		if err != nil && !apierrors.IsNotFound(err) {
			left, cause = append(left, name), err
		}
	}
	if cause != nil {
		return fmt.Errorf("probes are left, which match no write; run `kubectl delete mutatingwebhookconfigurations %s`: %w", strings.Join(left, " "), cause)
	}
	return nil
}

// Await repeats a dry run until one has passed every probe. Each probe patches
// the object, so the API server calls each again in its second round.
func (p *Set) Await(ctx context.Context, run func() ([]trail.Stop, error)) error {
	deadline := time.Now().Add(patience)
	if p.loaded.Load() {
		deadline = time.Now().Add(laterPatience)
	}
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		stops, err := run()
		calls := len(atProbes(stops))
		switch {
		case err != nil:
			return err
		case calls == 2*len(p.names):
			p.loaded.Store(true)
			return nil
		case time.Now().After(deadline):
			return fmt.Errorf("only %d of %d calls to the probes got through", calls, 2*len(p.names))
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

func atProbes(stops []trail.Stop) []any {
	var versions []any
	for _, stop := range stops {
		if stop.Hook == trail.Probe {
			versions = append(versions, stop.Object)
		}
	}
	return versions
}

// Name returns the configurations across which a field changed, in order.
func (p *Set) Name(s schema.Schema, path record.Path, op record.Op, stops []trail.Stop, candidates []audit.Webhook) []audit.Webhook {
	var webhooks []audit.Webhook
	for _, step := range audit.ChangingSteps(s.At(path), audit.Follow(s, atProbes(stops), path), op) {
		// Between the last probe of one round and the first of the next, only built-in plugins run.
		if gap := step % len(p.names); gap < len(p.traced) {
			if webhook := webhookIn(p.traced[gap], candidates); !slices.Contains(webhooks, webhook) {
				webhooks = append(webhooks, webhook)
			}
		}
	}
	return webhooks
}

// webhookIn names the webhook too if only one of the configuration's can have been called.
func webhookIn(configuration string, candidates []audit.Webhook) audit.Webhook {
	inside := slices.DeleteFunc(slices.Clone(candidates), func(w audit.Webhook) bool { return w.Configuration != configuration })
	if len(inside) == 1 {
		return inside[0]
	}
	return audit.Webhook{Configuration: configuration}
}
