package update

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// respellings describes the quantities of a custom resource that somebody has written in another
// way, as every Go operator does with its first update. The API server respells only built-in kinds.
func (r Resource) respellings(live map[string]any) []record.Entry {
	if r.Applied == nil {
		return nil
	}
	var entries []record.Entry
	for _, c := range dryrun.Between(r.Applied, live).Changes {
		if r.isRespelling(c) {
			entries = append(entries, byController(*c))
		}
	}
	return entries
}

// quantityText leaves out a text such as 1e999999999, which takes minutes to work out.
var quantityText = regexp.MustCompile(`^[-+]?[\d.]{1,24}([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d\d?)?$`)

// isRespelling reports whether a change leaves a quantity as it was: 2000m to 2. The field
// must be known to hold one, since the versions 1.10 and 1.1 are equal quantities too.
func (r Resource) isRespelling(c *jsondiff.Change) bool {
	if c.Op != record.Changed || c.Path[0].Field == "metadata" {
		return false
	}
	before, isQuantity := quantityOf(c.Before)
	after, isOneToo := quantityOf(c.After)
	if !isQuantity || !isOneToo || before.Cmp(after) != 0 {
		return false
	}
	names := c.Path.FieldNames()
	isResource := len(names) > 2 && names[len(names)-3] == "resources" && slices.Contains([]string{"limits", "requests"}, names[len(names)-2])
	return isResource || r.DeclaresQuantity != nil && r.DeclaresQuantity(names)
}

func quantityOf(value any) (resource.Quantity, bool) {
	text, _ := record.ScalarText(value)
	if !quantityText.MatchString(text) {
		return resource.Quantity{}, false
	}
	quantity, err := resource.ParseQuantity(text)
	return quantity, err == nil
}
