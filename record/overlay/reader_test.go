package overlay_test

import (
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// withoutInjections is the reader in docs/record-format.md.
func withoutInjections(live, sent map[string]any, caBundle []byte) map[string]any {
	r, err := record.DecodeVerified(record.SubjectOf(live), record.Text(live), record.PublicKeys(caBundle))
	if err != nil {
		return live // Hide nothing, and say why.
	}
	undone := overlay.Undo(live, r.Check(live, nil), overlay.Options{Intent: sent, References: []map[string]any{sent}})
	return undone.Visible
}

func TestTheDocumentedReaderCompilesAndTrustsNoUnsignedRecord(t *testing.T) {
	_, documented, _ := strings.Cut(assert.ReadFile(t, "../../docs/record-format.md"), "```go\n")
	documented, _, _ = strings.Cut(documented, "```")
	assert.Contains(t, "this file", strings.ReplaceAll(assert.ReadFile(t, "reader_test.go"), "\n\t", "\n"), "{\n"+documented+"}")

	text, err := record.Encode(record.Record{
		Object:  record.Subject{APIVersion: "v1", Kind: "ConfigMap", Name: "app"},
		Entries: []record.Entry{{Path: record.FieldPath("data", "a"), Op: record.Added, By: record.Webhook, Evidence: record.Observed, Digest: record.Sum("b"), Exact: record.ExactSum("b")}},
	})
	assert.NoError(t, err)
	live := map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "data": map[string]any{"a": "b"},
		"metadata": map[string]any{"name": "app", "annotations": map[string]any{record.Annotation: text}},
	}
	assert.Equal(t, "data", withoutInjections(live, nil, nil)["data"], live["data"])
}
