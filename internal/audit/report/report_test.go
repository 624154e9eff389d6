package report_test

import (
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/inventory"
	"github.com/hooktrail/hooktrail/internal/audit/report"
)

func write(t *testing.T, format, text string, rows ...inventory.Row) string {
	t.Helper()
	var out strings.Builder
	w, err := report.Columns{}.New(format, &out, text)
	for i := 0; err == nil && i < len(rows); i++ {
		err = w.Add(rows[i])
	}
	if err == nil {
		err = w.Finish([]cluster.Gap{{What: text, Reason: text}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextFromTheClusterStaysText(t *testing.T) {
	const hostile = "=1+1</script><img src=x>\x1b[2J\n"
	row := inventory.Row{Kind: "ClusterRole", Name: hostile, Field: audit.Field{Path: "a", By: "controller", User: hostile}}
	for format, c := range map[string]struct{ present, absent string }{
		"table": {`=1+1</script><img src=x>\x1b[2J\n`, "\x1b"},
		"json":  {`\u001b[2J\n`, "\x1b"},
		"csv":   {`,'=1+1</script><img src=x>\x1b[2J\n,`, ",=1"},
		"html":  {"&lt;img src=x&gt;", "<img"},
	} {
		if got := write(t, format, hostile, row); !strings.Contains(got, c.present) || strings.Contains(got, c.absent) {
			t.Errorf("%s:\n%s", format, got)
		}
	}
}

func TestAnyJSONReportIsABaseline(t *testing.T) {
	label := inventory.Row{APIVersion: "apps/v1", Kind: "Deployment", Name: "app", Field: audit.Field{Path: "label"}, Digest: "old"}
	image := label
	image.Path, image.Risks = "image", []audit.Risk{audit.RiskImage}
	for _, rows := range [][]inventory.Row{nil, {label, image}} {
		baseline, err := inventory.ReadBaseline(strings.NewReader(write(t, "json", "secrets", rows...)))
		if err != nil {
			t.Fatal(err)
		}
		accepts := func(row inventory.Row, digest string) bool {
			row.Digest = digest
			return baseline.Has(row)
		}
		if listed := rows != nil; accepts(label, "new") != listed || accepts(image, "old") != listed || accepts(image, "new") {
			t.Errorf("wrong verdict with %d rows", len(rows))
		}
		if count := baseline.NewGaps([]cluster.Gap{{What: "secrets"}, {What: "pods"}}); count != 1 {
			t.Errorf("%d new gaps", count)
		}
	}
}
