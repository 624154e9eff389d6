package inspect

import (
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/original"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// longestElement is how much of an element's content stands for it in a path.
const longestElement = 80

// Recover fills in Replaced where it is still unknown, and the object gives it away.
func Recover(object map[string]any, findings []Finding) {
	for i := range findings {
		if f := &findings[i]; f.Detail.Replaced == nil {
			f.Detail.Replaced = original.Find(object, f.Entry)
		}
	}
}

// WithValues returns the finding's detail with its values, of which a Secret's are masked.
func (f Finding) WithValues(object map[string]any) audit.Detail {
	d := f.Detail
	if f.Op != record.Reordered {
		d.Value = jsondiff.At(object, f.Path)
	}
	if audit.IsSecret(record.SubjectOf(object), f.Path) {
		d = withoutValues(d)
		if jsondiff.At(object, f.Path) != nil {
			d.Value = audit.Masked
		}
		return d
	}
	if place := f.place(object); place != f.Path.String() {
		d.Place = place
	}
	return d
}

// WithoutValues returns the finding's detail with paths and names alone.
func (f Finding) WithoutValues() audit.Detail { return withoutValues(f.Detail) }

func withoutValues(d audit.Detail) audit.Detail {
	differences := d.Differences
	d.Value, d.Replaced, d.Differences = nil, nil, nil
	for _, difference := range differences {
		d.Differences = append(d.Differences, audit.Difference{Path: difference.Path})
	}
	return d
}

// place spells the path with the content of each element that has no key: args[#f74-OQ27fD1L] as args["--verbose"].
func (f Finding) place(object map[string]any) string {
	var text strings.Builder
	for i, step := range f.Path {
		spelled := strings.TrimPrefix(f.Path[:i+1].String(), f.Path[:i].String())
		if step.Key == record.ByContent {
			element := jsondiff.At(object, f.Path[:i+1])
			if element == nil && i == len(f.Path)-1 && f.Op == record.Removed {
				element = f.Detail.Replaced
			}
			if element != nil {
				spelled = "[" + shortened(audit.Text(element)) + "]"
			}
		}
		text.WriteString(spelled)
	}
	return text.String()
}

func shortened(text string) string {
	if runes := []rune(text); len(runes) > longestElement {
		return string(runes[:longestElement-1]) + "…"
	}
	return text
}
