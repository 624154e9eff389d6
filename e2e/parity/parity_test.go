package parity

import (
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestWrappedAgreesWithPlain(t *testing.T) {
	plain, wrapped := startCluster(t), startCluster(t)
	// Both clusters issue one certificate, so that it needs no stand-in. Any well-formed one will do.
	certificate := plain.Deployer.Config.CertData
	plain.startHelpers(t, certificate)
	wrapped.startHelpers(t, certificate)

	t.Run("coverage", func(t *testing.T) { checkCoverage(t, plain) })
	for _, c := range configurations {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := &pair{
				t: t, reported: map[string]bool{},
				plain:   newSide(t, plain, c, (*lab.Workspace).Plain),
				wrapped: newSide(t, wrapped, c, (*lab.Workspace).Wrapped),
			}
			p.apply("create", "apply", "-auto-approve", "-var=v=1")
			p.plan("plan after create", "-var=v=1")

			p.plan("plan the update", "-var=v=2")
			p.apply("update", "apply", planFile)
			settled := p.plan("plan after update", "-var=v=2")

			p.onBoth(func(s *side) error { return s.edit(t.Context(), c.edits) })
			edited := p.plan("plan after edits", "-var=v=2")
			for _, e := range c.edits {
				if _, shown := edited.plain[e.shownBy]; e.shownBy != "" && !shown {
					t.Errorf("the plain plan does not show the edit %q as a change of %s", e.command, e.shownBy)
				}
			}
			p.report("plan after edits", hiddenEdits(settled.plain, edited.plain, edited.wrapped))
			p.apply("undo edits", "apply", "-auto-approve", "-var=v=2")

			p.onBoth(func(s *side) error { return s.forgetForImport(t.Context()) })
			p.plan("plan the import", "-var=v=2")
			p.apply("import", "apply", planFile)

			p.apply("destroy", "destroy", "-auto-approve", "-var=v=2")
			left, err := p.plain.readState()
			assert.NoError(t, err)
			assert.Equal(t, "resources in plain state after destroy", len(left.Resources), 0)
		})
	}
}
