package record_test

import (
	"testing"

	"github.com/hooktrail/hooktrail/record"
)

func TestOnlyTheSameMoveHasTheSameSum(t *testing.T) {
	image := record.FieldPath("image")
	accepted := record.MirrorSum(image, "nginx:1", "m.example/nginx:1")
	for _, c := range []struct {
		before, after string
		same, served  bool
	}{
		{"nginx:2", "m.example/nginx:2", true, true},
		{"team/app@sha256:0a", "m.example/team/app@sha256:0a", true, true},
		{"a.example/team/app:1", "m.example/team/app:1", true, true},
		{"nginx:2", "m.example/nginx:3", false, true},
		{"nginx:2", "m.example/other/nginx:2", false, true},
		{"nginx:2", "other.example/nginx:2", false, false},
		{"nginx:2", "m.example.evil/nginx:2", false, false},
		{"b.example/app:1", "m.example/b.example/app:1", false, false},
		{"m.example/nginx:1", "nginx:1", false, false},
	} {
		if same := record.MirrorSum(image, c.before, c.after) == accepted; same != c.same {
			t.Errorf("%s to %s: the sum is the same: %v", c.before, c.after, same)
		}
		if served := record.MirrorServes(accepted, c.after); served != c.served {
			t.Errorf("%s is served: %v", c.after, served)
		}
	}
	if sum := record.MirrorSum(record.FieldPath("value"), "nginx:1", "m.example/nginx:1"); sum != "" {
		t.Errorf("another field has the sum %q", sum)
	}
}
