package webhook

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// deployment returns a Deployment as Terraform's typed resource leaves it, managedFields included.
func deployment(b *testing.B, containers, variables int) string {
	type object = map[string]any
	var specs []any
	owned := object{}
	for c := range containers {
		var env []any
		ownedEnv := object{".": object{}}
		for v := range variables {
			name := fmt.Sprint("SETTING_", v)
			env = append(env, object{"name": name, "value": fmt.Sprintf("https://service-%d.shop.example.com:8443/api", v)})
			ownedEnv[fmt.Sprintf(`k:{"name":%q}`, name)] = object{".": object{}, "f:name": object{}, "f:value": object{}}
		}
		name := fmt.Sprint("app-", c)
		specs = append(specs, object{
			"name": name, "image": "registry.example.com/shop/app:1.2.3", "imagePullPolicy": "IfNotPresent", "env": env,
			"resources": object{"requests": object{"cpu": "100m", "memory": "64Mi"}},
		})
		owned[fmt.Sprintf(`k:{"name":%q}`, name)] = object{
			".": object{}, "f:name": object{}, "f:image": object{}, "f:imagePullPolicy": object{}, "f:env": ownedEnv,
			"f:resources": object{"f:requests": object{"f:cpu": object{}, "f:memory": object{}}},
		}
	}
	text, err := json.Marshal(object{
		"apiVersion": "apps/v1", "kind": "Deployment",
		"metadata": object{"namespace": "shop", "name": "app", "managedFields": []any{object{
			"manager": "HashiCorp", "operation": "Update", "time": "2026-01-01T00:00:00Z",
			"fieldsV1": object{"f:spec": object{"f:replicas": object{}, "f:template": object{"f:spec": object{"f:containers": owned}}}},
		}}},
		"spec": object{"replicas": 2, "template": object{"spec": object{"containers": specs}}},
	})
	if err != nil {
		b.Fatal(err)
	}
	return string(text)
}

// BenchmarkHooks times each handler, without TLS, while a webhook adds a label and a sidecar.
func BenchmarkHooks(b *testing.B) {
	const inject = `[{"op":"add","path":"/metadata/labels","value":{"mesh":"on"}},` +
		`{"op":"add","path":"/spec/template/spec/containers/0","value":{"name":"proxy","image":"proxy:1","args":["run"]}}]`
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		b.Fatal(err)
	}
	for _, size := range []struct {
		name                  string
		containers, variables int
	}{{"10KB", 3, 20}, {"100KB", 30, 20}, {"1MB", 300, 20}, {"list=700", 1, 700}, {"list=7000", 1, 7000}} {
		r := newReplica(b, testKey)
		r.signer.current.Store(&signingKeys{private, []ed25519.PublicKey{public}})
		create := terraformWrite(deployment(b, size.containers, size.variables))
		create.resource = "deployments"
		admitted := func(w write) write {
			if w = w.after(b, r.snapshot); w.old == "" {
				w.object = applyPatch(b, w.object, []byte(inject))
			}
			return w
		}
		update := admitted(create).after(b, r.record).next(b).merged(b, `{"spec":{"replicas":3}}`)
		for _, call := range []struct {
			name     string
			endpoint *endpoint
			write    func() write
		}{
			{"snapshot/create", r.snapshot, func() write { return create }},
			{"snapshot/update", r.snapshot, func() write { return update }},
			{"record/create", r.record, func() write { return admitted(create) }},
			{"record/update", r.record, func() write { return admitted(update) }},
		} {
			b.Run(call.name+"/"+size.name, func(b *testing.B) {
				w := call.write()
				if entries := w.after(b, call.endpoint).entries(b); call.endpoint == r.record && !strings.Contains(entries, "name=proxy") {
					b.Fatalf("the sidecar is not recorded: %q", entries)
				}
				body := w.review()
				b.SetBytes(int64(len(create.object)))
				b.ReportAllocs()
				for b.Loop() {
					post(call.endpoint, body)
				}
			})
		}
	}
}
