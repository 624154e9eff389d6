package webhook

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// reinvokeCondition selects the few writes for which the record hook has asked to be called again.
const reinvokeCondition = "has(object.metadata.selfLink) && object.metadata.selfLink.startsWith('" + reinvokePrefix + "')"

// matchCondition returns the CEL expression that keeps other writes away from both hooks. It is a single one
// because the API server evaluates all conditions, while an expression stops early. The chart has a copy.
func matchCondition(policy recorder.Policy) string {
	isTerraform := func(manager string) string {
		return fmt.Sprintf("%s.matches(%s)", manager, celText(globsAsRegexp(policy.Managers)))
	}
	// A record about this object spells its kind out, or else escapes it. Copies on other kinds cause no call.
	hasRecord := func(object string) string {
		text := fmt.Sprintf("%s.metadata.annotations['%s']", object, record.Annotation)
		return fmt.Sprintf(`has(%[1]s.metadata.annotations) && '%[2]s' in %[1]s.metadata.annotations`+
			` && (%[3]s.contains(request.kind.kind) || %[3]s.contains('\\u'))`, object, record.Annotation, text)
	}
	hasManager := func(object, test string) string {
		return fmt.Sprintf("has(%[1]s.metadata.managedFields) && %[1]s.metadata.managedFields.exists(m, has(m.manager) && %[2]s)", object, test)
	}
	concernsUs := []string{
		fmt.Sprintf("has(object.metadata.selfLink) && object.metadata.selfLink.startsWith('%s')", markPrefix),
		hasRecord("object"),
		"has(request.options.fieldManager) && " + isTerraform("request.options.fieldManager"),
		hasManager("object", isTerraform("m.manager")),
		fmt.Sprintf("oldObject != null && (%s || %s)", hasRecord("oldObject"), hasManager("oldObject", isTerraform("m.manager"))),
	}

	// The snapshot hook's own selfLink brings the record hook in, whatever other webhooks have undone since.
	reachesMetadata := []string{"!has(request.subResource)", "has(object.metadata.selfLink)"}
	for _, field := range []string{"labels", "annotations", "finalizers"} {
		reachesMetadata = append(reachesMetadata, fmt.Sprintf("object.metadata.?%[1]s != oldObject.metadata.?%[1]s", field))
	}
	var scalers []string
	for _, rule := range policy.Controllers {
		scalers = append(scalers, rule.ScaleManagers...)
	}
	if len(scalers) > 0 {
		reachesMetadata = append(reachesMetadata, hasManager("object", "m.?subresource.orValue('') == 'scale' && m.manager in "+celText(scalers)))
	}

	// The first two groups are reviews, which are never stored. The third never holds a record.
	return fmt.Sprintf("!(request.resource.group in ['authentication.k8s.io', 'authorization.k8s.io', 'admissionregistration.k8s.io'])"+
		" && (%s) && (%s)", strings.Join(reachesMetadata, " || "), strings.Join(concernsUs, " || "))
}

// globsAsRegexp returns the expression for the texts that match a pattern, in which * stands for any text.
func globsAsRegexp(patterns []string) string {
	choices := make([]string, len(patterns))
	for i, pattern := range patterns {
		choices[i] = strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	}
	return "^(" + strings.Join(choices, "|") + ")$"
}

// celText quotes a text or a list of them. CEL reads every escape that JSON writes.
func celText[T string | []string](value T) string {
	text, _ := json.Marshal(value) // Strings always encode.
	return string(text)
}
