package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// The labels by which a namespace chooses its webhooks. The API server tests a
// selector before any match condition, so no arm pays for another's conditions.
const (
	withRecorder = "recorder"
	withFloor    = "floor"
	withSidecar  = "sidecar"
	withLabel    = "label"
	withRelabel  = "relabel"
)

// testbed is a cluster with the recorder, the floor and the injectors.
type testbed struct {
	*lab.Cluster
	recorder *lab.Process
}

func onTestbed(ctx context.Context, options lab.Options, measure func(testbed) error) (err error) {
	var t testbed
	if t.Cluster, err = lab.Start(ctx, options); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.Stop()) }()
	if t.recorder, err = t.StartRecorder(ctx); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{t.confineRecorder, t.startFloor, t.SyncWebhooks} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return measure(t)
}

func selecting(label string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{label: "on"}}
}

func (t testbed) confineRecorder(ctx context.Context) error {
	client := t.Deployer.Clientset.AdmissionregistrationV1().MutatingWebhookConfigurations()
	list, err := client.List(ctx, metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=hooktrail"})
	if err != nil {
		return err
	}
	for _, configuration := range list.Items {
		configuration.Webhooks[0].NamespaceSelector = selecting(withRecorder)
		if _, err := client.Update(ctx, &configuration, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

func (t testbed) startFloor(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	floor, err := t.Spawn([]string{floorVariable + "=1"}, self)
	if err != nil {
		return err
	}
	var address floorAddress
	err = floor.WaitFor(ctx, "the floor's address", func(context.Context) error { return json.Unmarshal([]byte(floor.Log()), &address) })
	if err != nil {
		return err
	}
	for _, hook := range []struct{ name, patch, label string }{
		{"a-floor", "first", withFloor}, {"z-floor", "last", withFloor}, {"mesh", "sidecar", withSidecar}, {"billing", "label", withLabel},
		{"billing-always", "label", withRelabel},
	} {
		operations := []registrationv1.OperationType{registrationv1.Create}
		if hook.label == withRelabel {
			operations = append(operations, registrationv1.Update)
		}
		_, err := t.Deployer.Clientset.AdmissionregistrationV1().MutatingWebhookConfigurations().Create(ctx, &registrationv1.MutatingWebhookConfiguration{
			ObjectMeta: metav1.ObjectMeta{Name: hook.name},
			Webhooks: []registrationv1.MutatingWebhook{{
				Name:                    hook.name + ".example.com",
				ClientConfig:            registrationv1.WebhookClientConfig{URL: new(address.URL + "/" + hook.patch), CABundle: address.CABundle},
				SideEffects:             new(registrationv1.SideEffectClassNone),
				AdmissionReviewVersions: []string{"v1"},
				NamespaceSelector:       selecting(hook.label),
				Rules: []registrationv1.RuleWithOperations{{
					Operations: operations,
					Rule:       registrationv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"deployments", "configmaps"}},
				}},
			}},
		}, metav1.CreateOptions{})
		if err != nil {
			return err
		}
	}
	return nil
}

// namespace creates one whose objects meet the given webhooks.
func (t testbed) namespace(ctx context.Context, webhooks ...string) (string, error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "arm-", Labels: map[string]string{}}}
	for _, label := range webhooks {
		namespace.Labels[label] = "on"
	}
	created, err := t.Deployer.Clientset.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{})
	return created.Name, err
}

// recorderCount adds up one of the API server's counters over the recorder's two webhooks.
func (t testbed) recorderCount(ctx context.Context, metric string) (float64, error) {
	text, err := t.Deployer.Clientset.RESTClient().Get().AbsPath("/metrics").DoRaw(ctx)
	return sumSeries(string(text), metric+`\{.*name="\w+\.hooktrail\.`), err
}

// recorderMetrics returns the recorder's own metrics.
func (t testbed) recorderMetrics(ctx context.Context) (string, error) {
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+/metrics`).FindString(t.recorder.Log())
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

// sumSeries adds up the Prometheus series whose lines start with a pattern.
func sumSeries(metrics, pattern string) (sum float64) {
	for _, match := range regexp.MustCompile(fmt.Sprintf(`(?m)^%s.* (\S+)$`, pattern)).FindAllStringSubmatch(metrics, -1) {
		value, _ := strconv.ParseFloat(match[1], 64) // The format has a number there.
		sum += value
	}
	return sum
}
