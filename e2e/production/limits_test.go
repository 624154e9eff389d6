//go:build linux

package production

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"sort"
	"strings"
	"sync"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

func manyKeys(count int) fields {
	keys := fields{}
	for i := range count {
		keys[fmt.Sprint("key-", i)] = "value"
	}
	return keys
}

func nested(depth int) fields {
	if depth == 0 {
		return fields{"leaf": "value"}
	}
	return fields{"settings": nested(depth - 1)}
}

func TestWhatFitsWithoutUsFitsWithUs(t *testing.T) {
	const noRoom, unrecorded = "has no room", "could not record"
	r := install(t, patient)
	namespace := namespaceWith(t, "limits", func(o *object, request *admissionv1.AdmissionRequest) error {
		if o.GetName() == "thousands-injected" {
			o.Object["data"] = manyKeys(3000)
		}
		return inject(o, request)
	})
	annotationsShortBy := func(bytes int) fields { return annotation("a", strings.Repeat("x", 256<<10-1-bytes)) }
	for _, c := range []struct {
		name, kind string
		body       fields
		// recorded says whether the injected label is in the record after the creation.
		recorded bool
		warning  string
	}{
		{"annotations-full", "ConfigMap", annotationsShortBy(0), false, noRoom},
		{"annotations-nearly-full", "ConfigMap", annotationsShortBy(5), false, noRoom},
		{"annotations-with-room", "ConfigMap", annotationsShortBy(3 << 10), true, ""},
		{"one-megabyte", "ConfigMap", data("a", strings.Repeat("x", 1<<20)), true, ""},
		{"thousands-of-keys", "ConfigMap", fields{"data": manyKeys(5000)}, true, ""},
		{"too-many-to-leave-unfolded", "ConfigMap", fields{"data": manyKeys(15000)}, true, ""},
		{"thousands-injected", "ConfigMap", data("key-0", "value"), true, noRoom},
		{"deep", "Widget", fields{"spec": nested(200)}, true, ""},
		{"too-deep", "Widget", fields{"spec": nested(500)}, false, unrecorded},
	} {
		t.Run(c.name, func(t *testing.T) {
			apiVersion, w := "v1", terraform(t, namespace, configMaps)
			if c.kind == "Widget" {
				apiVersion, w = "example.com/v1", terraform(t, namespace, widgets)
			}
			stored := w.create(t, newObject(apiVersion, c.kind, c.name, c.body))
			assert.Equal(t, "recorded", hides(stored, "metadata.labels.injected", nil), c.recorded)
			warnings := w.takeWarnings()
			assert.Contains(t, "the warning", warnings, c.warning)
			assert.Equal(t, "warned", warnings != "", c.warning != "")
			if c.recorded {
				assert.Equal(t, "the record admits omissions", try(record.Decode(record.Text(stored.Object))).or(t).Omitted > 0, c.warning != "")
			}
			w.edit(t, c.name, label("next", "write"))
		})
	}
	assert.Equal(t, "records cut short", r.metric(`hooktrail_record_problems_total{problem="cut_short"}`) > 0, true)

	t.Run("a record gives way to annotations", func(t *testing.T) {
		w := terraform(t, namespace, configMaps)
		w.create(t, configMap("grows"))
		assert.Equal(t, "record", record.Text(w.edit(t, "grows", annotationsShortBy(0)).Object), "")
	})
	t.Run("a review too long to decode takes no record", func(t *testing.T) {
		// JSON spells each of these in six bytes, and an update's review has the object twice.
		const length = 800 << 10
		w, big := person(t, namespace, configMaps), terraform(t, namespace, configMaps).create(t, configMap("long"))
		for _, key := range []string{"a", "b"} {
			w.edit(t, "long", data(key, strings.Repeat("<", length/2)))
		}
		w.takeWarnings()
		assert.Equal(t, "hidden", hides(w.edit(t, "long", forgery(t, big, "")), forgedPath, nil), false)
		assert.Contains(t, "the warning", w.takeWarnings(), unrecorded)
	})
	t.Run("the largest object that etcd takes", func(t *testing.T) {
		const etcdLimit, step = 1536 << 10, 32
		widget := func(prefix string, i int) *object {
			return newObject("example.com/v1", "Widget", fmt.Sprintf("%s-%03d", prefix, i), fields{"spec": fields{"settings": fields{"text": strings.Repeat("x", etcdLimit-i*step)}}})
		}
		// The same length of name as Terraform's makes objects of the same size, which the recorder does not see.
		unseen := newWriter(t, cluster.Deployer, "NotOurOwn", namespace, widgets)
		fits := sort.Search(64, func(i int) bool {
			stored, err := unseen.Create(t.Context(), widget("a", i), metav1.CreateOptions{})
			// The API server drops managedFields before it gives up.
			return err == nil && len(stored.GetManagedFields()) > 0
		})
		if fits == 0 || fits == 64 {
			t.Fatal("etcd's limit is not where it was expected")
		}
		assert.Equal(t, "managers", len(terraform(t, namespace, widgets).create(t, widget("b", fits)).GetManagedFields()), 1)
	})
}

// directClient calls a pod as the API server would.
func directClient(t *testing.T, identity tls.Certificate) *http.Client {
	t.Helper()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(secret(t, "hooktrail-tls").Data["ca.crt"])
	transport := &http.Transport{TLSClientConfig: &tls.Config{
		RootCAs: roots, ServerName: "hooktrail.hooktrail.svc",
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &identity, nil },
	}}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

func TestLargeReviewsStayUnderTheMemoryLimit(t *testing.T) {
	r := install(t, patient, "--set=replicas=1")
	p, client := r.pods[0], directClient(t, tls.Certificate{})
	review := func(spec string) string {
		return `{"request":{"uid":"u","object":{"kind":"Widget","metadata":{"name":"w"},"spec":` + spec + `}}}`
	}
	var senders sync.WaitGroup
	for _, body := range []string{
		review(`"` + strings.Repeat("x", 7<<20) + `"`),
		review(`"` + strings.Repeat("x", 31<<20) + `"`),
		review(`"` + strings.Repeat("x", 64<<20) + `"`),
		review("[" + strings.Repeat(`{"a":1},`, 110000) + "{}]"),
		review("[" + strings.Repeat(`{"a":1},`, 900000) + "{}]"),
	} {
		for range 8 {
			senders.Go(func() {
				// A refusal may close the connection before the body is sent, so errors are expected.
				if reply, err := client.Post("https://"+p.address("https")+"/record?timeout=10s", "application/json", strings.NewReader(body)); err == nil {
					reply.Body.Close()
				}
			})
		}
	}
	senders.Wait()
	assert.Equal(t, "some were too large", p.metric(t, calls+`{hook="record",outcome="too_large"}`) >= 8, true)
	peak, limit := try(p.PeakResident()).or(t), p.spec.Containers[0].Resources.Limits.Memory().AsApproximateFloat64()/1e6
	t.Logf("at most %.0f MB were resident, of %.0f", peak, limit)
	assert.Equal(t, "under the limit", peak < limit, true)
	r.awaitRecording()
}
