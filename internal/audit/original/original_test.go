package original_test

import (
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/original"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
)

func TestFindGivesTheValueWithItsTypeOrNothing(t *testing.T) {
	pod := func(field string, value any) map[string]any {
		return map[string]any{"apiVersion": "v1", "kind": "Pod", "spec": map[string]any{field: value, "restartPolicy": "Never"}}
	}
	for _, c := range []struct {
		field               string
		before, after, want any
	}{
		{"image", "team/app:1", "mirror.example/team/app:1@sha256:0a", "team/app:1"},
		{"hostname", "shop", "shop-dev", "shop"},
		{"hostname", "1", "2", "1"},
		{"hostname", "true", nil, "true"},
		{"priority", int64(7), int64(9), int64(7)},
		{"hostPID", true, nil, true},
		{"hostname", "mine", "theirs", nil},
		{"hosts", []any{"a", map[string]any{"host": "b"}}, []any{"a", map[string]any{"host": "dev.b"}}, []any{"a", map[string]any{"host": "b"}}},
	} {
		live := pod(c.field, c.after)
		entry := audit.EntryOf(jsondiff.Diff(schema.Of(live), pod(c.field, c.before), live).Changes[0])
		assert.Equal(t, entry.ID(), original.Find(live, entry), c.want)
	}
}
