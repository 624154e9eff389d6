package audit_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// injector is what a webhook that changes over time does at present.
type injector struct {
	mirror, proxy, tag string
	privileged         bool
}

func (i injector) inject(o *unstructured.Unstructured) {
	spec := podSpec(o)
	app := container(spec, "app")
	if image := app["image"].(string); !strings.HasPrefix(image, i.mirror) {
		app["image"] = i.mirror + image
	}
	if i.tag != "" {
		app["image"] = i.mirror + "nginx:" + i.tag
	}
	if i.privileged {
		app["securityContext"] = object{"privileged": true}
	}
	if i.proxy != "" {
		spec["containers"] = []any{app, object{"name": "proxy", "image": i.proxy}}
	}
}

func TestTheBaselinePassesOnlyTheTeamsOwnImages(t *testing.T) {
	ns := namespace(t, "baseline")
	accepted := injector{mirror: "mirror.example/", proxy: "proxy:1"}
	var present atomic.Pointer[injector]
	addWebhook(t, lab.Webhook{Name: "mesh", Namespace: ns}, func(o *unstructured.Unstructured) { present.Load().inject(o) })
	// A manifest's plain apply leaves the record as it was, and one that sets annotations gets none.
	for style, write := range map[string][]string{
		"typed":     {"replace", "--field-manager=HashiCorp"},
		"manifest":  {"apply", "--server-side", "--field-manager=Terraform"},
		"annotated": {"apply", "--server-side", "--field-manager=Terraform"},
	} {
		t.Run(style, func(t *testing.T) {
			manifest := strings.Replace(deployment, "{name: app, labels: {app: app}}", "{name: "+style+", labels: {style: "+style+"}}", 1)
			if style == "annotated" {
				manifest = strings.Replace(manifest, "{name: annotated,", "{name: annotated, annotations: {owner: web},", 1)
			}
			send := func(i injector, image string, command ...string) {
				present.Store(&i)
				_, err := cluster.Deployer.KubectlWithInput(t.Context(), strings.Replace(manifest, "nginx:1", image, 1), append(command, "-n", ns, "-f", "-")...)
				assert.NoError(t, err)
			}
			if style == "typed" {
				send(accepted, "nginx:1", "create", write[1])
			} else {
				send(accepted, "nginx:1", write...)
			}
			audit := []string{"audit", "deploy", "-n", ns, "-l", "style=" + style}
			audit = append(audit, "--baseline", tempFile(t, hooktrail(t, append(audit, "-o", "json")...)))
			for _, c := range []struct {
				injector       injector
				image, flagged string
			}{
				{accepted, "nginx:2", ""},
				{accepted, "team/other:3", ""},
				{accepted, "elsewhere.example/nginx:2", "[name=app].image"},
				{injector{mirror: "evil.example/", proxy: "proxy:1"}, "nginx:2", "[name=app].image"},
				{injector{mirror: accepted.mirror, proxy: "proxy:1", tag: "chosen"}, "nginx:2", "[name=app].image"},
				{injector{mirror: accepted.mirror, proxy: "proxy:2"}, "nginx:2", "[name=proxy]"},
				{injector{mirror: accepted.mirror, proxy: "proxy:3"}, "nginx:3", "[name=proxy]"},
				{accepted, "nginx:4", ""},
			} {
				if send(c.injector, c.image, write...); c.flagged == "" {
					has(t, call{}.run(t, audit...).Output, "Nothing new")
				} else {
					table := call{status: 2}.run(t, audit...).Stdout
					has(t, table, c.flagged, "!NO LONGER MATCHES")
					assert.Equal(t, "rows in "+table, strings.Count(table, "\n"), 2)
				}
			}
			send(injector{mirror: accepted.mirror, proxy: accepted.proxy, privileged: true}, "nginx:2", write...)
			has(t, call{status: 2}.run(t, audit...).Stdout, "securityContext.privileged", "!image")
			has(t, hooktrail(t, "explain", "deploy/"+style, "-n", ns), "privileged: true # <- added by webhook; matches")

			present.Store(&accepted)
			_, err := cluster.Person.Kubectl(t.Context(), "patch", "deploy", style, "-n", ns, "-p",
				`{"spec": {"template": {"spec": {"containers": [{"name": "app", "securityContext": {"privileged": false}}]}}}}`)
			assert.NoError(t, err)
			has(t, hooktrail(t, "audit", "deploy", "-n", ns, "-l", "style="+style), "privileged added; NO LONGER MATCHES (person")
			send(accepted, "nginx:5", write...)
			has(t, call{}.run(t, audit...).Output, "Nothing new")
		})
	}
}
