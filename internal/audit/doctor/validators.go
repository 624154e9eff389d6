package doctor

import (
	"context"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/record"
)

// checkValidators finds the policies that refuse a write only when the recorder has a hand in it.
func (d *doctor) checkValidators(ctx context.Context, trials []trial) {
	d.check = "validators"
	reported, tried := map[string]bool{}, 0
	for _, t := range trials {
		// Under a manager that its policy does not list, the recorder changes the record even if nothing was injected.
		_, err := d.client.DryRun(ctx, t.ref, t.object, doctorName, record.MarkRelay)
		denier := denial.By(err)
		if err == nil {
			tried++
		}
		if denier == "" || reported[denier] {
			continue
		}
		if _, err = d.client.DryRun(ctx, t.ref, t.object, doctorName, record.MarkUnrecorded); err == nil {
			reported[denier] = true
			d.find(Warning, "Have it allow the annotation "+record.Annotation+" and metadata.selfLink, or leave its objects out with the chart's webhook selectors.",
				"The %s refuses %s for what the recorder adds. Writes under `hooktrail run` then go unrecorded, and plain Terraform's fail.", denier, t)
		}
	}
	if tried == 0 && len(reported) == 0 {
		d.find(Warning, chooseNamespace, "Not checked: no dry run was possible.")
	}
	d.otherwiseOK("No policy refused a record in %d dry runs.", tried)
}
