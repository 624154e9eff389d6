package original_test

import (
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/audit/original"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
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
		{"args", []any{"-v", "--host=a"}, []any{"-v", "--host=a.dev"}, "--host=a"},
	} {
		live := pod(c.field, c.after)
		for _, change := range jsondiff.Diff(pod(c.field, c.before), live) {
			if change.Op != record.Added {
				assert.Equal(t, change.Entry().ID(), original.Find(live, change.Entry()), c.want)
			}
		}
	}
}
