package run

import (
	"fmt"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestASwitchIsNeverSilentlyOff(t *testing.T) {
	t.Setenv("HOOKTRAIL_EXPLAIN", "yes")
	for value, want := range map[string]bool{"1": true, "true": true, "0": false, "": false} {
		t.Setenv("HOOKTRAIL_NO_DRY_RUNS", value)
		options := OptionsFromEnvironment()
		assert.NoError(t, options.check())
		assert.Equal(t, "NoDryRuns for "+value, options.NoDryRuns, want)
	}
	t.Setenv("HOOKTRAIL_NO_DRY_RUNS", "yes")
	assert.Contains(t, "the refusal", fmt.Sprint(OptionsFromEnvironment().check()), `HOOKTRAIL_NO_DRY_RUNS is "yes"`)
}
