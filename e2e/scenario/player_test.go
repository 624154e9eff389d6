package scenario_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/e2e/scenario"
)

const labelled = `
about: A label is injected.
object: configmap/app
webhooks: [{resources: [configmaps], edits: [{set: /metadata/labels/injected, value: 'one'}]}]
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
  }
`

// A trial is a scenario whose last step must fall short. The steps before it show that the same checks can pass.
type trial struct{ keys, steps, want string }

const existingApp = "existing: [{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {home: $ns}}]"

var trials = map[string]trial{
	"apply": {steps: `[{apply: fails, stock: true}]`, want: "step 1: apply: want fails, got ok"},
	"plan":  {steps: `[{plan: empty, stock: true}]`, want: "step 1: plan: want empty, got changes"},
	"shows": {steps: `[{plan: changes, stock: true, shows: injected}]`, want: "step 1: the output lacks /injected/"},
	"hides": {steps: `[{plan: changes, stock: true, hides: 'create.*app'}]`, want: "step 1: the output holds /create.*app/"},
	"patch": {steps: `[{patch: {}, as: person, manager: kubectl-edit}]`, want: `configmaps "app" not found`},
	"live": {
		steps: `[{webhook: 0, edits: [{set: /data/n, value: two}]}, {apply: ok, stock: true}, {live: {/data/n: one}}]`,
		want:  `step 3: live /data/n: want "one", got "two"`,
	},
	"args-and-env": {
		steps: `[{plan: empty, stock: true, args: [-destroy]}, {plan: changes, stock: true, env: {TF_VAR_ns: other}, shows: '"other"'},
			{plan: changes, stock: true, shows: '"other"'}]`,
		want: `step 3: the output lacks /"other"/`,
	},
	"reader": {
		steps: `[{apply: fails, stock: true, as: reader, shows: 'User "reader" cannot create', writes: 0}]`,
		want:  "step 1: writes: want 0, got 1",
	},
	"writes": {
		steps: `[{apply: ok, stock: true, writes: 1, dry_runs: 0}, {plan: changes, stock: true, writes: 1}]`,
		want:  "step 2: writes: want 1, got 0",
	},
	"dry-runs": {
		keys: `  resource "kubernetes_manifest" "app" {
    manifest = { apiVersion = "example.com/v1", kind = "Loose", metadata = { name = "app", namespace = var.ns } }
  }
existing:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: looses.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Loose, plural: looses}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`,
		steps: `[{plan: changes, stock: true, writes: 0, dry_runs: 0}]`,
		want:  "step 1: dry_runs: want 0, got 1",
	},
	"exit": {
		steps: `[{hooktrail: [$ns], exit: 1, shows: 'command "exit"'}, {hooktrail: [version], exit: 2}]`,
		want:  "step 2: hooktrail: want exit status 2, got exit status 0",
	},
	"save": {
		steps: `[{hooktrail: [version], save: broken.tf}, {plan: changes, stock: true, shows: 'on broken.tf line 1'}]`,
		want:  "step 2: plan: want changes, got exit status 1:",
	},
	"unchanged": {
		steps: `[{apply: ok, stock: true}, {webhook: 0, edits: [{set: /metadata/labels/injected, value: two}]},
			{apply: ok, stock: true, unchanged: [/metadata/uid, /metadata/labels]}]`,
		want: "step 3: unchanged /metadata/labels: it changed",
	},
	"unchanged-absent": {
		keys: existingApp, steps: `[{hooktrail: [version], unchanged: [/spec]}]`, want: "step 1: unchanged /spec: there was nothing",
	},
	"released":          {steps: `[{hooktrail: [version], released: true}]`, want: "step 1: this play has no released binary"},
	"released-recorder": {steps: `[{recorder: up}, {recorder: released}]`, want: "step 2: this play has no released binary"},
	"gave-up":           {steps: `[{hooktrail: [hooktrail could not filter], exit: 1}]`, want: "step 1: hooktrail gave up on a resource"},
	"wait": {
		keys:  existingApp,
		steps: `[{live: {/data/home: wait}}, {wait: 'jsonpath={.data.home}=elsewhere'}]`,
		want:  "step 2: kubectl -n wait wait configmap/app --for=jsonpath={.data.home}=elsewhere",
	},
	"deny": {
		keys: existingApp,
		steps: `[{deny: 'true'}, {deny: null}, {patch: {data: {a: b}}, as: agent, manager: m},
			{deny: 'request.userInfo.username == "agent"'}, {patch: {data: {a: c}}, as: person, manager: m},
			{patch: {data: {a: denied}}, as: agent, manager: m}]`,
		want: `"denied"}} --type=merge --field-manager=m --as=agent --as-group=system:masters: exit status 1: The configmaps "app" is invalid`,
	},
	"subresource": {
		keys: "existing: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: app}}]",
		steps: `[{patch: {status: {hard: {pods: '1'}}}, object: quota/app, subresource: status, as: person, manager: m},
			{live: {/status/hard/pods: null}, object: quota/app}]`,
		want: `step 2: live /status/hard/pods: want <nil>, got "1"`,
	},
	"policy": {
		keys:  `policies: [{resources: [configmaps], patch: "[JSONPatch{op: 'add', path: '/data', value: {'by': 'policy'}}]"}]`,
		steps: `[{apply: ok, stock: true}, {live: {/data/by: null}}]`,
		want:  `step 2: live /data/by: want <nil>, got "policy"`,
	},
	"recorder": {
		keys: "recorder_policy: {controllers: [{name: the-rule, users: [agent]}]}",
		steps: `[{apply: ok, stock: true}, {patch: {metadata: {labels: {early: x}}}, as: agent, manager: m},
			{recorder: down}, {patch: {metadata: {labels: {missed: x}}}, as: agent, manager: m},
			{recorder: up}, {patch: {metadata: {labels: {late: x}}}, as: agent, manager: m},
			{hooktrail: [audit, configmaps, -n, $ns], shows: 'early.*late|late.*early'},
			{hooktrail: [audit, configmaps, -n, $ns], shows: missed}]`,
		want: "step 8: the output lacks /missed/",
	},
}

func TestPlayerReportsEachKindOfShortfall(t *testing.T) {
	cluster := lab.StartForTest(t, scenario.ClusterOptions())
	for name, test := range trials {
		t.Run(name, func(t *testing.T) {
			s, err := scenario.Parse([]byte(labelled + test.keys + "\nsteps: " + strings.ReplaceAll(test.steps, "\t", " ")))
			if err != nil {
				t.Fatal(err)
			}
			if !s.OwnsRecorder() {
				t.Parallel()
			}
			p, err := s.SetUp(t.Context(), cluster, scenario.Setting{Namespace: name, WaitLimit: time.Second})
			if err != nil {
				t.Fatal(err)
			}
			if err := p.Run(t.Context()); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}
