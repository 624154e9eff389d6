package terraform_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

var refreshSeed = flag.Uint64("refresh-seed", 1, "the order and the targets of TestBothRefreshesAgree's edits")

const (
	refreshNamespace   = "testbothrefreshesagree0"
	refreshAuditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseStarted, ResponseComplete, Panic]
rules: [{level: Metadata, verbs: [get], namespaces: [` + refreshNamespace + `]}]
`
	gadgets = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.refresh.example.com}
spec:
  group: refresh.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: {port: {x-kubernetes-int-or-string: true}, free: {type: object, x-kubernetes-preserve-unknown-fields: true}%s}
`
)

// handEdits are kubectl's arguments, with NAME for an object's.
var handEdits = []string{
	`patch cm NAME -p {"data":{"a":"2"}}`,
	`patch cm NAME -p {"data":{"new":""}}`,
	`patch cm NAME -p {"data":null}`,
	`label cm NAME --overwrite injected=mine`,
	`delete cm NAME --ignore-not-found`,
	`annotate svc NAME --overwrite by=hand`,
	`patch svc NAME -p {"spec":{"ports":[{"port":80,"targetPort":"web"}]}}`,
	`patch deploy NAME -p {"spec":{"template":{"spec":{"containers":[{"name":"proxy","image":"edited"}]}}}}`,
	`patch deploy NAME -p {"spec":{"template":{"spec":{"containers":[{"name":"app","resources":{"limits":{"cpu":"2"}}}]}}}}`,
	`patch deploy NAME -p {"spec":{"template":{"spec":{"volumes":[{"name":"v","emptyDir":{}}]}}}}`,
	`patch gadget NAME --type=merge -p {"spec":{"port":81}}`,
	`patch gadget NAME --type=merge -p {"spec":{"free":{"text":1}}}`,
	`patch gadget NAME --type=merge -p {"spec":{"free":{"empty":{}}}}`,
	`patch gadget NAME --type=merge -p {"spec":{"free":{"list":[]}}}`,
	`patch secret NAME -p {"stringData":{"a":"2"}}`,
	`label secret NAME --overwrite injected=mine`,
	`delete secret NAME --ignore-not-found`,
}

// providerReads counts the provider's reads of one resource so far. A read of our own comes last, so the log has all before it.
func (s *site) providerReads() (count int) {
	s.t.Helper()
	marker := fmt.Sprint("marker-", rand.Uint64())
	s.kubectl(s.cluster.Person, "get", "serviceaccount", marker, "--ignore-not-found")
	assert.NoError(s.t, lab.WaitFor(s.t.Context(), "the audit log", func(context.Context) error {
		log, err := os.ReadFile(s.cluster.AuditLog())
		count = len(regexp.MustCompile(`"userAgent":"(HashiCorp|terraform-provider)[^"]*","objectRef"`).FindAll(log, -1))
		if err == nil && !strings.Contains(string(log), marker) {
			return errors.New("it lacks the last read")
		}
		return err
	}))
	return count
}

// agree plans both ways, and returns how often the provider read an object in the quick one.
func (s *site) agree(when string, args ...string) (providerReads int) {
	s.t.Helper()
	type outcome struct {
		Exit            int
		ClosingLine     string
		PriorState      any `json:"prior_state"`
		ResourceChanges any `json:"resource_changes"`
		ResourceDrift   any `json:"resource_drift"`
	}
	plan := func(full bool) outcome {
		result, err := s.As(s.cluster.Deployer, fmt.Sprint("HOOKTRAIL_FULL_REFRESH=", full)).Wrapped(s.t.Context(), append([]string{"plan", "-out=saved"}, args...)...)
		assert.NoError(s.t, err)
		o := outcome{Exit: result.ExitCode, ClosingLine: regexp.MustCompile(`hooktrail: .*`).FindString(result.Stderr)}
		assert.NoError(s.t, json.Unmarshal([]byte(s.expect(s.Plain, succeeds, "show", "-json", "saved").Stdout), &o))
		return o
	}
	before := s.providerReads()
	quick := plan(false)
	providerReads = s.providerReads() - before
	if diff := cmp.Diff(plan(true), quick); diff != "" {
		s.t.Fatalf("%s, the quick refresh differs from the full one:\n%s", when, diff)
	}
	return providerReads
}

func (s *site) defineGadgets(moreProperties string) {
	s.t.Helper()
	_, err := s.cluster.Deployer.KubectlWithInput(s.t.Context(), fmt.Sprintf(gadgets, moreProperties), "apply", "-f", "-")
	assert.NoError(s.t, err)
	s.kubectl(s.cluster.Deployer, "wait", "crd/gadgets.refresh.example.com", "--for=condition=Established")
}

func TestBothRefreshesAgree(t *testing.T) {
	config, err := os.ReadFile("testdata/refresh.tf")
	assert.NoError(t, err)
	s := newSite(t, lab.WorkspaceOptions{Config: string(config)})
	s.defineGadgets("")
	s.inject("secret", "secrets", []string{"metadata", "labels", "injected"})
	assert.NoError(t, s.cluster.AddWebhook(t.Context(), lab.Webhook{Name: s.namespace + "-proxy", Namespace: s.namespace, Resources: []string{"deployments"}, Edit: prependProxy}))
	// The second apply stores what its refresh has noted of the typed resources.
	s.apply("-var=v=0")
	s.apply()

	const oneOfEachKind, typed = 4, 3
	expectReads := func(when string, atLeast, atMost int, args ...string) {
		t.Helper()
		if reads := s.agree(when, args...); reads < atLeast || reads > atMost {
			t.Errorf("%s, the provider read %d times, want %d to %d", when, reads, atLeast, atMost)
		}
	}
	expectReads("with no change", oneOfEachKind, oneOfEachKind)
	for _, name := range []string{"a", "b", "c"} {
		s.kubectl(s.cluster.Controller, "patch", "deploy", name, "--subresource=status", "-p", `{"status":{"replicas":1}}`)
	}
	expectReads("after status updates", oneOfEachKind, oneOfEachKind)
	expectReads("with other provider settings", oneOfEachKind+typed, oneOfEachKind+2*typed, `-var=ignored=["team"]`)
	s.defineGadgets(", size: {type: integer}")
	expectReads("after a change of the CRD", oneOfEachKind+2, oneOfEachKind+2)
	s.apply("-var=v=0")
	s.apply()

	stored := s.kubectl(s.cluster.Person, "get", "gadgets", "-o", "yaml")
	s.kubectl(s.cluster.Person, "delete", "gadgets", "--all")
	_, err = s.cluster.Person.KubectlWithInput(t.Context(), stored, "create", "-f", "-")
	assert.NoError(t, err)
	expectReads("after a re-creation", oneOfEachKind+2, oneOfEachKind+2)

	random := rand.New(rand.NewPCG(*refreshSeed, 0))
	var done []string
	for i, index := range random.Perm(len(handEdits)) {
		// Two of three, so that at least one is not the first of its kind.
		for _, name := range random.Perm(3)[:2] {
			edit := strings.Replace(handEdits[index], "NAME", string(rune('a'+name)), 1)
			if _, err := s.cluster.Person.Kubectl(t.Context(), append(strings.Fields(edit), "-n", s.namespace)...); err != nil && !strings.Contains(err.Error(), "NotFound") {
				t.Fatal(err)
			}
			done = append(done, edit)
		}
		if i%6 == 5 || i == len(handEdits)-1 {
			s.agree("after " + strings.Join(done, "; "))
			// State takes the edits over, so that the next ones stand out.
			s.apply("-refresh-only")
			done = nil
		}
	}
	s.expect(s.Plain, succeeds, "apply", "-auto-approve", "-refresh-only")
	s.agree("after a plain run")
}

func prependProxy(object *unstructured.Unstructured, _ *admissionv1.AdmissionRequest) error {
	path := []string{"spec", "template", "spec", "containers"}
	containers, _, err := unstructured.NestedSlice(object.Object, path...)
	if err != nil || len(containers) > 1 {
		return err
	}
	return unstructured.SetNestedSlice(object.Object, append([]any{map[string]any{"name": "proxy", "image": "proxy:1"}}, containers...), path...)
}
