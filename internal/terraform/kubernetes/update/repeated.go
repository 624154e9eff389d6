package update

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// withoutRepeated returns the target without the injected elements that admission has added to it a second
// time, or nil if there are none. The answer to the target shows them, or else the refusal of a duplicate does.
//
//	intent   [serve]
//	target   [serve, --once, --mesh]
//	answer   [serve, --once, --mesh, --mesh]
//	result   [serve, --once]
func withoutRepeated(s schema.Schema, intent, target, answer map[string]any, refusal error) map[string]any {
	duplicates := duplicatesIn(refusal)
	made := map[string]*jsondiff.Change{}
	if refusal == nil {
		for _, c := range jsondiff.Diff(s, target, dryrun.Content(answer)).Changes {
			made[c.ID] = c
		}
	}
	isRepeated := false
	fewer := jsondiff.Diff(s, intent, target).Edit(target, intent, func(c *jsondiff.Change, at jsondiff.Site) any {
		value := at.Value
		if c.IsAtomicList() && made[c.ID] != nil {
			value = withoutRuns(c, made[c.ID])
		} else if c.Op == record.Added && c.Path.Last().IsElement() && (made[jsondiff.IDOfRepeat(c)] != nil || isAmong(c, duplicates)) {
			value = nil
		}
		isRepeated = isRepeated || !jsondiff.Equal(value, at.Value)
		return value
	})
	if !isRepeated {
		return nil
	}
	return fewer
}

// withoutRuns takes out of an injected list what admission has added to its ends again. Scalars
// go only as a whole run, since the 8080 of one flag is not that of another.
func withoutRuns(injected, made *jsondiff.Change) any {
	intended, list, _ := jsondiff.Containers[[]any](injected.Before, injected.After)
	remove := func(run []any) bool {
		ids, own := injected.Schema.Identities(run), injected.Schema.Identities(intended)
		// As many of them as the configuration has are Terraform's own.
		for at, rest := 0, injected.Schema.Identities(list); len(run) > 0; at += len(run) {
			found, inOwn := jsondiff.IndexOfRun(rest[at:], ids), jsondiff.IndexOfRun(own, ids)
			if at += found; found < 0 {
				break
			}
			if inOwn < 0 {
				list = slices.Delete(slices.Clone(list), at, at+len(run))
				return true
			}
			own = own[inOwn+len(run):]
		}
		return false
	}
	head, tail := made.Ends()
	for _, run := range [][]any{head, tail} {
		if remove(run) || remove(leadOf(injected, run)) {
			continue
		}
		for _, element := range run {
			if _, isObject := element.(map[string]any); isObject {
				remove([]any{element})
			}
		}
	}
	if len(list) == 0 {
		return nil
	}
	return list
}

// leadOf returns the longest beginning of a run with which an injected list ends. The rest is the work of a further webhook.
func leadOf(injected *jsondiff.Change, run []any) []any {
	list, _ := injected.After.([]any)
	for length := min(len(run), len(list)); length > 0; length-- {
		if jsondiff.Equal(list[len(list)-length:], run[:length]) {
			return run[:length]
		}
	}
	return nil
}

// duplicatesIn returns the API server's complaints that a list has a key twice.
func duplicatesIn(err error) []metav1.StatusCause {
	status, isStatus := errors.AsType[*apierrors.StatusError](err)
	if !isStatus || status.ErrStatus.Details == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(status.ErrStatus.Details.Causes), func(cause metav1.StatusCause) bool {
		return cause.Type != metav1.CauseTypeFieldValueDuplicate && !strings.HasSuffix(cause.Message, "must be unique")
	})
}

// isAmong reports whether one of the complaints names an added element and its list.
func isAmong(addition *jsondiff.Change, duplicates []metav1.StatusCause) bool {
	list := addition.Path[len(addition.Path)-2].Field
	return slices.ContainsFunc(duplicates, func(cause metav1.StatusCause) bool {
		return strings.Contains(cause.Field, list+"[") && strings.Contains(cause.Message, strconv.Quote(addition.Path.Last().Value))
	})
}
