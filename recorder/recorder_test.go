package recorder_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

const deployment = `
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
  namespace: shop
  labels: {team: web}
  managedFields:
  - manager: Terraform
    operation: Apply
    time: "1"
    fieldsV1:
      f:metadata: {f:labels: {f:team: {}}}
      f:spec:
        f:replicas: {}
        f:template: {f:spec: {f:containers: {'k:{"name":"app"}': {.: {}, f:name: {}, f:image: {}}}}}
spec: {replicas: 1, template: {spec: {containers: [{name: app, image: nginx}]}}}`

const (
	injectLabel = "{metadata: {labels: {injected: 'yes'}}}"
	labelEntry  = "added metadata.labels.injected webhook/observed"
	withSidecar = "{spec: {template: {spec: {containers: [{name: app, image: nginx}, {name: proxy, image: proxy}]}}}}"
)

// created returns a Deployment that the relay applied and a webhook labelled.
func created(t *testing.T) map[string]any {
	t.Helper()
	submitted := patched(t, nil, deployment)
	return store(t, relay, nil, submitted, patched(t, submitted, injectLabel))
}

func want(t *testing.T, stored map[string]any, entries ...string) {
	t.Helper()
	if got := summary(t, stored); got != strings.Join(entries, "; ") {
		t.Errorf("got  %s\nwant %s", got, strings.Join(entries, "; "))
	}
}

func TestWhoChangedItDecides(t *testing.T) {
	policy := recorder.DefaultPolicy()
	policy.Controllers = append(policy.Controllers,
		recorder.Rule{Name: "scaler", Users: []string{"scaler"}, Kinds: []string{"Deployment.apps"}, Paths: []string{"spec.replicas"}},
		recorder.Rule{Name: "mesh", Users: []string{"mesh-*"}, Paths: []string{"**.containers[name=pro*]"}},
		recorder.Rule{Name: "sets", Users: []string{"sets"}, Kinds: []string{"StatefulSet"}, Paths: []string{"spec"}})
	as := func(user, manager string) recorder.Write { return recorder.Write{User: user, FieldManager: manager} }
	const addLabel = "{metadata: {labels: {new: x}}}"
	for name, test := range map[string]struct {
		writer recorder.Write
		patch  string
		want   []string
	}{
		"a person's label":           {person, addLabel, []string{labelEntry}},
		"a controller's label":       {controller, addLabel, []string{labelEntry, "added metadata.labels.new controller/observed"}},
		"kubectl as a controller":    {as(controller.User, "kubectl-label"), addLabel, []string{labelEntry}},
		"Helm as a controller":       {as(controller.User, "helm"), addLabel, []string{labelEntry}},
		"Flux's Helm controller":     {as(controller.User, "helm-controller"), addLabel, []string{labelEntry, "added metadata.labels.new controller/observed"}},
		"Argo CD in kube-system":     {as("system:serviceaccount:kube-system:argocd-manager", "x"), addLabel, []string{labelEntry}},
		"a namesake elsewhere":       {as("system:serviceaccount:shop:cert-manager", "x"), addLabel, []string{labelEntry}},
		"over Terraform's label":     {controller, "{metadata: {labels: {team: x}}}", []string{labelEntry}},
		"over a webhook's label":     {controller, "{metadata: {labels: {injected: x}}}", nil},
		"a person removes an entry":  {person, "{metadata: {labels: {injected: null}}}", nil},
		"a controller's container":   {controller, withSidecar, []string{labelEntry}},
		"a container by rule":        {as("mesh-1", "x"), withSidecar, []string{labelEntry, "added spec.template.spec.containers[name=proxy] controller/observed"}},
		"replicas by rule":           {as("scaler", "x"), "{spec: {replicas: 5}}", []string{labelEntry, "changed spec.replicas controller/observed"}},
		"a label beside a path rule": {as("scaler", "x"), addLabel, []string{labelEntry}},
		"a rule for another kind":    {as("sets", "x"), "{spec: {replicas: 5}}", []string{labelEntry}},
		"a controller's finalizer": {
			controller, "{metadata: {finalizers: [example.com/x]}}",
			[]string{"added metadata.finalizers[=example.com/x] controller/observed", labelEntry},
		},
		"a restart": {
			person, "{spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}}",
			[]string{labelEntry, `added spec.template.metadata.annotations["kubectl.kubernetes.io/restartedAt"] controller/observed`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			old := created(t)
			next := patched(t, old, test.patch)
			stored, _ := write(t, policy, test.writer, old, next, next)
			want(t, stored, test.want...)
		})
	}
}

func TestOnlyItsOwnControllerUpdatesAnEntry(t *testing.T) {
	old := created(t)
	first := patched(t, old, "{metadata: {labels: {phase: one}}}")
	old = store(t, controller, old, first, first)
	next := patched(t, old, "{metadata: {labels: {phase: two}}}")
	want(t, store(t, controller, old, next, next), labelEntry, "added metadata.labels.phase controller/observed")
	want(t, store(t, recorder.Write{User: "system:serviceaccount:cattle-system:rancher"}, old, next, next), labelEntry)
}

func TestAWebhookThatRestoresItsValueKeepsItsEntry(t *testing.T) {
	old := created(t)
	want(t, store(t, person, old, patched(t, old, "{metadata: {labels: {injected: 'no'}}}"), old), labelEntry)
}

func TestDeletingWhatStoodInForARemovalShows(t *testing.T) {
	submitted := patched(t, nil, deployment, "{spec: {password: {name: PASSWORD, value: plain}}}")
	old := store(t, relay, nil, submitted, patched(t, submitted, "{spec: {password: {value: null, valueFrom: {secret: {key: k}}}}}"))
	if seen := undo(t, old, submitted).Visible; text(seen) != text(submitted) {
		t.Fatalf("before the edit, Terraform sees %s", text(seen))
	}
	byHand := patched(t, old, "{spec: {password: {valueFrom: null}}}")
	for situation, stored := range map[string]map[string]any{
		"recorded": store(t, person, old, byHand, byHand), "unseen": byHand, "unseen, then written": store(t, controller, byHand, byHand, byHand),
	} {
		if seen := text(undo(t, stored, submitted).Visible); strings.Contains(seen, "plain") {
			t.Errorf("%s: Terraform sees %s", situation, seen)
		}
	}
}

func TestOnlyMetadataCountsInAStatusWrite(t *testing.T) {
	submitted := patched(t, nil, deployment)
	old := store(t, relay, nil, submitted, patched(t, submitted, withSidecar))
	status := controller
	status.Subresource = "status"
	next := patched(t, old, "{metadata: {annotations: {seen: 'yes'}}, spec: null}")
	// The API server takes all but the metadata from the old object.
	stored := store(t, status, old, next, next)
	stored["spec"] = old["spec"]
	want(t, stored,
		"added metadata.annotations.seen controller/observed", "added spec.template.spec.containers[name=proxy] webhook/observed")
}

func TestAWriteInAnotherVersionKeepsTheEntries(t *testing.T) {
	submitted := patched(t, nil, deployment)
	stored := store(t, relay, nil, submitted, patched(t, submitted, withSidecar))
	converted := patched(t, stored, "{apiVersion: apps/v2, spec: {template: null, pods: 2}}")
	labelled := patched(t, converted, "{metadata: {labels: {new: x}}}")
	before, after := recordOf(t, stored), recordOf(t, store(t, controller, converted, labelled, labelled))
	if len(after.Entries) != len(before.Entries)+1 || len(after.Tampered) > 0 || after.Object != before.Object {
		t.Errorf("got %s\nwant one more entry than %s", text(after), text(before))
	}
}

func TestASubmittedRecordCountsForNothing(t *testing.T) {
	old := created(t)
	byHand := patched(t, old, "{metadata: {labels: {debug: 'on'}}}")
	forged := record.Text(store(t, relay, nil, old, byHand))
	for name, submitted := range map[string]string{"forged": forged, "junk": "{", "deleted": ""} {
		for _, mark := range []record.Mark{"", record.MarkRelay, record.MarkAdopt} {
			t.Run(name+string(mark), func(t *testing.T) {
				w, next := person, annotated(byHand, submitted)
				w.Mark = mark
				want(t, store(t, w, old, next, next), labelEntry)
			})
		}
	}
	want(t, store(t, person, nil, annotated(byHand, forged), annotated(byHand, forged)))
}

func TestACopiedRecordIsLeftAlone(t *testing.T) {
	copied := patched(t, created(t), "{kind: ReplicaSet, metadata: {managedFields: null}}")
	if got := record.Text(store(t, controller, nil, copied, copied)); got != record.Text(copied) {
		t.Errorf("got %q", got)
	}
}

func TestStoredRecordsThatCannotBeRead(t *testing.T) {
	const later = `{"version":3,"entries":{}}`
	for stored, test := range map[string]struct {
		kept string
		err  error
	}{later: {later, record.ErrUnknownVersion}, "junk": {"", record.ErrDamaged}} {
		old := annotated(created(t), stored)
		if _, result := write(t, recorder.DefaultPolicy(), person, old, old, old); result.Annotation != test.kept || !errors.Is(result.Damaged, test.err) {
			t.Errorf("%s: got %q, %v", stored, result.Annotation, result.Damaged)
		}
	}
}

func TestOwnershipRevealsAdditionsButNoDefaults(t *testing.T) {
	admitted := patched(t, nil, deployment, injectLabel, withSidecar, "{spec: {revisionHistoryLimit: 10, strategy: {type: RollingUpdate}}}")
	inferred := []string{"added metadata.labels.injected webhook/inferred", "added spec.template.spec.containers[name=proxy] webhook/inferred"}
	t.Run("snapshot lost", func(t *testing.T) { want(t, store(t, relay, nil, nil, admitted), inferred...) })
	t.Run("before the snapshot", func(t *testing.T) { want(t, store(t, relay, nil, admitted, admitted), inferred...) })
	t.Run("ownership not updated", func(t *testing.T) { want(t, store(t, relay, patched(t, nil, deployment), nil, admitted)) })
}

func TestPlainAppliesSeeNoRecordComeOrChange(t *testing.T) {
	const ownsAnnotations = `{metadata: {annotations: {owner: web}, managedFields: [{manager: Terraform, operation: Apply, time: "1",
		fieldsV1: {f:metadata: {f:annotations: {f:owner: {}}, f:labels: {f:team: {}}}, f:spec: {}}}]}}`
	plain, annotating := patched(t, nil, deployment), patched(t, nil, deployment, strings.ReplaceAll(ownsAnnotations, "\t", " "))
	want(t, store(t, plainApply, nil, plain, patched(t, plain, injectLabel)), labelEntry)

	stored, result := write(t, recorder.DefaultPolicy(), plainApply, nil, annotating, patched(t, annotating, injectLabel))
	if want(t, stored); !result.Withheld || len(result.Injected) != 1 {
		t.Errorf("beside annotations: got %+v, want one injection reported and withheld", result)
	}
	labelled := patched(t, stored, "{metadata: {labels: {new: x}}}")
	want(t, store(t, controller, stored, labelled, labelled))

	old := created(t)
	want(t, store(t, plainApply, old, old, patched(t, old, withSidecar)), labelEntry)

	if _, result = write(t, recorder.DefaultPolicy(), relay, nil, annotating, annotating); result.ClaimIn != 0 || result.Annotation != "" {
		t.Errorf("through the relay: got %+v, want an owner for the key and no record", result)
	}
	always := recorder.DefaultPolicy()
	always.RecordPlainApplies = true
	stored, _ = write(t, always, plainApply, nil, annotating, patched(t, annotating, injectLabel))
	want(t, stored, labelEntry)
}

func TestScalingIsRecordedWithTheNextWrite(t *testing.T) {
	policy := recorder.DefaultPolicy()
	policy.Controllers = []recorder.Rule{{Users: []string{"hpa"}, Paths: []string{"spec.replicas"}, ScaleManagers: []string{"autoscaler"}}}
	for manager, entries := range map[string][]string{
		"autoscaler": {labelEntry, "changed spec.replicas controller/inferred"},
		"kubectl":    {labelEntry},
	} {
		scaled := patched(t, created(t), fmt.Sprintf(
			"{spec: {replicas: 9}, metadata: {managedFields: [{manager: %s, subresource: scale, fieldsV1: {f:spec: {f:replicas: {}}}}]}}", manager))
		stored, _ := write(t, policy, recorder.Write{User: "anybody", Subresource: "status"}, scaled, scaled, scaled)
		want(t, stored, entries...)
	}
}

func TestTheRecordIsCutToFit(t *testing.T) {
	const limit = 256 << 10
	for _, free := range []int{10, 3000, 5000, limit / 2} {
		submitted := patched(t, nil, deployment, fmt.Sprintf("{metadata: {annotations: {a: %s}}}", strings.Repeat("x", limit-free)))
		labels := map[string]any{}
		for i := range 2000 {
			labels[fmt.Sprint("label", i)] = "x"
		}
		stored, result := write(t, recorder.DefaultPolicy(), relay, nil, submitted, merge(submitted, map[string]any{"metadata": map[string]any{"labels": labels}}))
		r := recordOf(t, stored)
		if size := len(record.Annotation) + len(result.Annotation); result.Annotation != "" && size >= free {
			t.Errorf("%d bytes free: the record takes %d", free, size)
		}
		if result.Omitted == 0 || len(r.Entries)+result.Omitted < len(labels) || result.Annotation != "" && r.Omitted != result.Omitted {
			t.Errorf("%d bytes free: %d entries, %d omitted, of which the record admits %d", free, len(r.Entries), result.Omitted, r.Omitted)
		}
	}
}

func TestBadInputIsAnError(t *testing.T) {
	for name, policy := range map[string]recorder.Policy{
		"no manager": {},
		"no users":   {Managers: []string{"x"}, Controllers: []recorder.Rule{{Name: "r"}}},
		"bad path":   {Managers: []string{"x"}, Controllers: []recorder.Rule{{Users: []string{"u"}, Paths: []string{"spec..x"}}}},
	} {
		if _, err := recorder.New(policy); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	r, _ := recorder.New(recorder.DefaultPolicy())
	if _, err := r.Record(recorder.Write{Admitted: map[string]any{"kind": "X"}}); !errors.Is(err, recorder.ErrNoMetadata) {
		t.Errorf("no metadata: got %v", err)
	}
}

func TestTheRecorderDoesNotVouchForARecordThatItDidNotSign(t *testing.T) {
	signed := created(t)
	unsigned, err := record.Encode(recordOf(t, signed))
	if err != nil {
		t.Fatal(err)
	}
	old := annotated(signed, unsigned)
	labelled := patched(t, old, "{metadata: {labels: {new: x}}}")
	carried := store(t, controller, old, labelled, labelled)
	if want(t, carried, "added metadata.labels.new controller/observed"); len(recordOf(t, carried).Entries) != 2 {
		t.Errorf("the audit loses the unverified entry: %s", record.Text(carried))
	}

	policy := recorder.DefaultPolicy()
	policy.Adopters.Users = []string{"admin"}
	adopted, _ := write(t, policy, recorder.Write{User: "admin", FieldManager: "hooktrail", Mark: record.MarkAdopt}, old, old, old)
	want(t, adopted, "added metadata.labels.injected webhook/inferred")
}
