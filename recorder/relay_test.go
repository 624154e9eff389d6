package recorder_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

var (
	typedByRelay = recorder.Write{User: "deployer", FieldManager: "HashiCorp", Mark: record.MarkRelay}
	// typedByProvider is a typed resource's own request, with or without a relay in front.
	typedByProvider = recorder.Write{User: "deployer"}
)

const (
	sidecarEntry = "added spec.template.spec.containers[name=proxy] webhook/observed"

	ownsApp   = `'k:{"name":"app"}': {.: {}, f:name: {}, f:image: {}}`
	ownsProxy = `'k:{"name":"proxy"}': {.: {}, f:name: {}, f:image: {}}`
)

// managedBy is a patch that leaves one manager, who owns the Deployment's label team and these containers.
func managedBy(manager, operation, time, containers string) string {
	return fmt.Sprintf(`{metadata: {managedFields: [{manager: %s, operation: %s, time: %q, fieldsV1: {
  f:metadata: {f:labels: {f:team: {}}}, f:spec: {f:replicas: {}, f:template: {f:spec: {f:containers: {%s}}}}}}]}}`, manager, operation, time, containers)
}

func withContainers(containers string) string {
	return "{spec: {template: {spec: {containers: [" + containers + "]}}}}"
}

func typedDeployment(t *testing.T) map[string]any {
	t.Helper()
	return patched(t, nil, deployment, managedBy("HashiCorp", "Update", "1", ownsApp))
}

// createdTyped returns a typed resource's Deployment after these injections.
func createdTyped(t *testing.T, injections ...string) map[string]any {
	t.Helper()
	submitted := typedDeployment(t)
	return store(t, typedByProvider, nil, submitted, patched(t, submitted, injections...))
}

// recordWithout returns the text of an object's record without the entries of these IDs.
func recordWithout(t *testing.T, object map[string]any, ids ...string) string {
	t.Helper()
	r := recordOf(t, object)
	r.Entries = slices.DeleteFunc(r.Entries, func(e record.Entry) bool { return slices.Contains(ids, e.ID()) })
	encoded, err := record.Encode(r)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestAMarkedWriteThatOnlyRemovesIsTerraforms(t *testing.T) {
	// managedFields stays as it was, so that only the mark names the writer.
	old := createdTyped(t)
	submitted := patched(t, old, "{metadata: {labels: {team: null}}}")
	admitted := patched(t, submitted, "{metadata: {labels: {team: default}}}", withContainers("{name: app, image: mirror/nginx}"))
	for _, w := range []recorder.Write{typedByRelay, relay} {
		want(t, store(t, w, old, submitted, admitted),
			"added metadata.labels.team webhook/observed", "changed spec.template.spec.containers[name=app].image webhook/observed")
	}

	// Only Terraform's write to a Secret gets a rewrite recorded.
	old = patched(t, nil, "{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop}, data: {password: sent, legacy: x}}")
	submitted = patched(t, old, "{data: {legacy: null}}")
	admitted = patched(t, submitted, "{data: {password: resolved}}")
	want(t, store(t, typedByRelay, old, submitted, admitted), "changed data.password webhook/observed")
	want(t, store(t, typedByProvider, old, submitted, admitted))
}

func TestATypedUpdateKeepsTheManagerOfAnApply(t *testing.T) {
	labels := relay
	labels.FieldManager = "labels"
	old := createdTyped(t)
	old = store(t, labels, old, old, old)
	if got := recordOf(t, store(t, typedByRelay, old, old, old)).Manager; got != "labels" {
		t.Errorf("after a typed update: got manager %q", got)
	}
	applied := patched(t, old, managedBy("Terraform", "Apply", "2", ownsApp))
	if got := recordOf(t, store(t, relay, old, applied, applied)).Manager; got != "" {
		t.Errorf("after an apply under a listed manager: got manager %q", got)
	}
}

func TestOnlyUnmarkedTypedWritesMayHoldPadding(t *testing.T) {
	const context = "spec.template.spec.containers[name=app].securityContext."
	for name, test := range map[string]struct {
		injected, sent, owned string
		unmarked, marked      []string
	}{
		"in an injected element": {
			injected: "{name: app, image: nginx}, {name: proxy, image: proxy}",
			sent:     "{name: app, image: nginx}, {name: proxy, image: proxy, stdin: false}",
			owned:    ownsApp + `, 'k:{"name":"proxy"}': {f:stdin: {}}`,
			unmarked: []string{sidecarEntry},
		},
		"beside an injected field": {
			injected: "{name: app, image: nginx, securityContext: {runAsUser: 7}}",
			sent:     "{name: app, image: nginx, securityContext: {runAsUser: 7, allowPrivilegeEscalation: true}}",
			owned:    `'k:{"name":"app"}': {f:name: {}, f:image: {}, f:securityContext: {f:allowPrivilegeEscalation: {}}}`,
			unmarked: []string{"added " + context + "allowPrivilegeEscalation webhook/inferred", "added " + context + "runAsUser webhook/observed"},
			marked:   []string{"added " + context + "runAsUser webhook/observed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			old := createdTyped(t, withContainers(test.injected))
			next := patched(t, old, withContainers(test.sent), managedBy("HashiCorp", "Update", "2", test.owned))
			want(t, store(t, typedByProvider, old, next, next), test.unmarked...)
			want(t, store(t, typedByRelay, old, next, next), test.marked...)
		})
	}
}

func TestTheRelayDropsEntriesByLeavingThemOut(t *testing.T) {
	const label, sidecar = "added metadata.labels.injected", "added spec.template.spec.containers[name=proxy]"
	old := createdTyped(t, injectLabel, withSidecar)
	other := patched(t, typedDeployment(t), "{metadata: {name: other}}")
	for name, test := range map[string]struct {
		submitted string
		want      []string
	}{
		"one entry":        {recordWithout(t, old, label), []string{sidecarEntry}},
		"every entry":      {recordWithout(t, old, label, sidecar), nil},
		"no entry":         {record.Text(old), []string{labelEntry, sidecarEntry}},
		"no record":        {"", []string{labelEntry, sidecarEntry}},
		"junk":             {"{", []string{labelEntry, sidecarEntry}},
		"a later version":  {`{"version":3,"entries":[]}`, []string{labelEntry, sidecarEntry}},
		"another object's": {record.Text(store(t, relay, nil, other, patched(t, other, withSidecar))), []string{labelEntry, sidecarEntry}},
	} {
		t.Run(name, func(t *testing.T) {
			next := annotated(old, test.submitted)
			want(t, store(t, typedByRelay, old, next, next), test.want...)
			want(t, store(t, typedByRelay, old, nil, next), test.want...)
			want(t, store(t, typedByProvider, old, next, next), labelEntry, sidecarEntry)

			// What a webhook or a first round left in the annotation does not count.
			known := typedByRelay
			known.SubmittedRecord = &test.submitted
			for _, admitted := range []string{"", record.Text(old), recordWithout(t, old, sidecar)} {
				want(t, store(t, known, old, next, annotated(old, admitted)), test.want...)
			}
		})
	}
	t.Run("the rest of the write is recorded", func(t *testing.T) {
		next := annotated(old, recordWithout(t, old, label, sidecar))
		want(t, store(t, typedByRelay, old, next, patched(t, next, "{metadata: {labels: {new: x}}}")), "added metadata.labels.new webhook/observed")
	})
}

func TestAnApplyThatTakesOwnershipAndOneThatLetsGo(t *testing.T) {
	// All three writes fall in one second, so the manager's time does not move.
	bare := patched(t, nil, deployment)
	old := store(t, relay, nil, bare, patched(t, bare, injectLabel, withSidecar))
	owning := patched(t, old, managedBy("Terraform", "Apply", "1", ownsApp+", "+ownsProxy))
	owning = store(t, relay, old, owning, owning)
	if record.Text(owning) != record.Text(old) {
		t.Fatalf("taking ownership changes the record\nfrom %s\nto   %s", record.Text(old), record.Text(owning))
	}

	without := patched(t, owning, withContainers("{name: app, image: nginx}"), managedBy("Terraform", "Apply", "1", ownsApp))
	renewed := patched(t, without, withContainers("{name: app, image: nginx}, {name: proxy, image: 'proxy:2'}"))
	for name, test := range map[string]struct {
		submitted, admitted map[string]any
		want                []string
	}{
		"removed":              {without, without, []string{labelEntry}},
		"put back":             {without, patched(t, without, withSidecar), []string{labelEntry, sidecarEntry}},
		"renewed by a webhook": {without, renewed, []string{labelEntry, sidecarEntry}},
		"renewed by a policy":  {renewed, renewed, []string{labelEntry, "added spec.template.spec.containers[name=proxy] webhook/inferred"}},
	} {
		t.Run(name, func(t *testing.T) {
			stored := store(t, relay, owning, test.submitted, test.admitted)
			want(t, stored, test.want...)
			if visible := undo(t, stored, bare).Visible; text(visible["spec"]) != text(bare["spec"]) {
				t.Errorf("Terraform sees %s", text(visible["spec"]))
			}
		})
	}
}

func TestAnInjectionFromBeforeTheRecorderGetsItsEntry(t *testing.T) {
	bare := typedDeployment(t)
	injected := patched(t, bare, injectLabel, withContainers("{name: app, image: mirror/nginx}, {name: proxy, image: proxy}"))
	// The label kept is sent as it is, so nothing shows where it came from.
	const kept = "{metadata: {labels: {kept: x}}}"
	old := patched(t, injected, kept)
	want(t, store(t, typedByRelay, old, patched(t, bare, kept), old),
		labelEntry, sidecarEntry, "changed spec.template.spec.containers[name=app].image webhook/observed")
}
