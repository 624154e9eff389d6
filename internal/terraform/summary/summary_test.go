package summary

import (
	"testing"

	"github.com/hooktrail/hooktrail/record"
)

func TestTextStaysTextInMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"a|b_c*<i>":        "`a|b_c*<i>`",
		"``x` [a](b)":      "``` ``x` [a](b) ```",
		"a\n# b\x1b\u202e": "`a\\n# b\\x1b\\u202e`",
		" a":               "`  a `",
	} {
		if got := code(text); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestAnAddressIsGivenOnlyWhereItIsCertain(t *testing.T) {
	const state = `{"resources": [
	  {"module": "module.a[0]", "mode": "managed", "type": "kubernetes_service_v1", "name": "s", "instances": [
	    {"index_key": "a\"${b}", "attributes": {"metadata": [{"name": "one", "namespace": "shop"}]}},
	    {"index_key": "old", "deposed": "1a", "attributes": {"metadata": [{"name": "one", "namespace": "shop"}]}}]},
	  {"mode": "data", "type": "kubernetes_service_v1", "name": "s", "instances": [{"attributes": {"metadata": [{"name": "one", "namespace": "shop"}]}}]},
	  {"mode": "managed", "type": "kubernetes_labels", "name": "l", "instances": [
	    {"index_key": 0, "attributes": {"kind": "Service", "metadata": [{"name": "one", "namespace": "shop"}]}},
	    {"index_key": 1, "attributes": {"kind": "Service", "metadata": [{"name": "two", "namespace": "shop"}]}},
	    {"index_key": 2, "attributes": {"kind": "Service", "metadata": [{"name": "two", "namespace": "shop"}]}}]}]}`
	for _, test := range []struct{ typeName, name, want string }{
		{"kubernetes_service_v1", "one", `module.a[0].kubernetes_service_v1.s["a\"$${b}"]`},
		{"kubernetes_labels", "one", "kubernetes_labels.l[0]"},
		{"kubernetes_labels", "two", ""},
		{"kubernetes_manifest", "one", ""},
	} {
		s := Summary{Resources: []Resource{{ID: ID{Type: test.typeName, Object: record.Subject{Kind: "Service", Namespace: "shop", Name: test.name}}}}}
		if s.NameResources([]byte(state), func(address string) string { return address }); s.Resources[0].Address != test.want {
			t.Errorf("%s %s: got %s, want %s", test.typeName, test.name, s.Resources[0].Address, test.want)
		}
	}
}

func TestAPathCountsOnceForEachCluster(t *testing.T) {
	var c Collector
	for _, cluster := range []string{"east", "east", "west"} {
		c.Add(Resource{ID: ID{Cluster: cluster}, Hidden: []Hidden{{Path: "a", Op: record.Added}, {Path: "a", Op: record.Changed}}})
	}
	if got, want := c.Summary().Count(), "2 injected fields on 2 objects"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
