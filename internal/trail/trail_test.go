package trail_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hooktrail/hooktrail/internal/trail"
)

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := trail.Prefix + "token"
		var stops []trail.Stop
		for _, value := range rapid.SliceOfN(rapid.SampledFrom([]string{"", "a/b.c", "ü"}), 1, 8).Draw(t, "values") {
			stop := trail.Stop{Hook: rapid.SampledFrom([]trail.Hook{trail.Snapshot, trail.Probe}).Draw(t, "hook"), Object: map[string]any{"data": value}}
			var err error
			if text, err = trail.Append(text, stop); err != nil {
				t.Fatal(err)
			}
			stops = append(stops, stop)
		}
		got, err := trail.Decode(text)
		if err != nil || !reflect.DeepEqual(got, stops) || trail.Token(text) != "token" || trail.HasPassed(text, trail.Record) {
			t.Fatalf("%s gave %v, %v", text, got, err)
		}
	})
}

func TestATrailPastItsLimitSaysSo(t *testing.T) {
	noise := make([]byte, 200<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	text, err := trail.Append(trail.Prefix+"token", trail.Stop{Hook: trail.Record, Object: map[string]any{"data": noise}})
	if err != nil || len(text) > 100 || !trail.HasPassed(text, trail.Record) {
		t.Fatalf("got %.100s, %v", text, err)
	}
	if _, err := trail.Decode(text); !errors.Is(err, trail.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestDamagedTrails(t *testing.T) {
	for _, text := range []string{"", "other", trail.Prefix + "token/probe.", trail.Prefix + "token/probe." + strings.Repeat("A", 40)} {
		if _, err := trail.Decode(text); !errors.Is(err, trail.ErrDamaged) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
