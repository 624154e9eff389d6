package audit_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

var pictures = flag.String("pictures", "", "a folder in which TestThePage leaves screenshots")

// preferences keep Firefox from reaching anything but loopback.
const preferences = `user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
`

// firefox prepares a headless browser for one page of a loopback server.
func firefox(ctx context.Context, t *testing.T, url string, flags ...string) *exec.Cmd {
	t.Helper()
	program, err := lab.Tool("firefox")
	assert.NoError(t, err)
	// Helper processes may still write to the profile when the test ends, so it goes with the cluster.
	profile, err := os.MkdirTemp(cluster.Dir, "firefox")
	assert.NoError(t, err)
	assert.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600))
	cmd := exec.CommandContext(ctx, program, slices.Concat([]string{"--headless", "--no-remote", "--profile", profile}, flags, []string{url})...)
	cmd.Env = append(os.Environ(), "HOME="+profile)
	return cmd
}

// browse returns what the driver posts when it has used the page.
func browse(t *testing.T, url string, posted <-chan string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd, ended := firefox(ctx, t, url), make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	select {
	case text := <-posted:
		cancel()
		<-ended
		return text
	case err := <-ended:
		t.Fatalf("Firefox ended before the driver had finished: %v", err)
		return ""
	}
}

// shopReport has one tampered, two stale and six risky fields among ten.
func shopReport(t *testing.T) string {
	t.Helper()
	ns := namespace(t, "shop")
	var proxy atomic.Pointer[string]
	proxy.Store(new("proxy:1.4"))
	deployments := []string{"deployments"}
	addWebhook(t, lab.Webhook{Name: "mesh", Namespace: ns, Resources: deployments, Operations: onCreate}, func(o *unstructured.Unstructured) {
		injector{proxy: *proxy.Load()}.inject(o)
	})
	addWebhook(t, lab.Webhook{Name: "mirror", Namespace: ns, Resources: deployments}, injector{mirror: "mirror.example/"}.inject)
	addWebhook(t, lab.Webhook{Name: "billing", Namespace: ns}, func(o *unstructured.Unstructured) {
		value := "42"
		if o.GetKind() == "ConfigMap" {
			value = "</script><img src=x onerror=alert(1)>" + strings.Repeat("x", 200)
		}
		set(o, value, "metadata", "annotations", "example.com/cost-center")
	})
	for _, name := range []string{"cart", "checkout", "search"} {
		create(t, ns, strings.Replace(deployment, "{name: app, labels", "{name: "+name+", labels", 1))
	}
	create(t, ns, configMap)
	kubectl(t, cluster.Person, "set", "image", "-n", ns, "deploy/checkout", "proxy=debug:latest")
	proxy.Store(new("proxy:1.5"))
	return call{status: 2}.run(t, "audit", "-n", ns, "--values", "--stale", "--trace", "--audit-log", tempFile(t, auditLog(t)), "-o", "html").Stdout
}

func TestThePage(t *testing.T) {
	page, driver := shopReport(t), assert.ReadFile(t, "testdata/driver.html")
	posted := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			text, _ := io.ReadAll(r.Body)
			posted <- string(text)
		}
		fmt.Fprint(w, map[string]string{"/report": page, "/driver": driver}[r.URL.Path])
	}))
	defer server.Close()
	for device, width := range map[string]int{"laptop": 1280, "phone": 375} {
		output := browse(t, fmt.Sprintf("%s/driver?width=%d", server.URL, width), posted)
		assert.Equal(t, device, strings.Split(output, "\n"), []string{
			"cards: 1 tampered, 2 stale, 6 risky",
			"groups: mesh, mirror, billing",
			"first: Deployment shop/checkout added",
			"sideways: 0", "images: 0",
			"all: 10 of 10 fields, 10 drawn",
			"the stale card: 2 of 10 fields, 2 drawn",
			"tampered: 1 of 10 fields, 1 drawn",
			"cleared: 10 of 10 fields, 10 drawn",
			"a webhook: 3 of 10 fields, 3 drawn",
			"values: nginx:1, mirror.example/nginx:1",
			"and a word: 1 of 10 fields, 1 drawn",
			"and another kind: 0 of 10 fields, 0 drawn",
		})
		if *pictures != "" {
			assert.NoError(t, firefox(t.Context(), t, fmt.Sprintf("%s/driver?width=%d&still", server.URL, width),
				"--screenshot="+filepath.Join(*pictures, device+".png"), fmt.Sprintf("--window-size=%d,%d", width, 1000)).Run())
		}
	}
}
