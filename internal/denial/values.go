package denial

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// knownCause matches fixed phrases of the API server that say why it refused, and that hold no value.
var knownCause = regexp.MustCompile(`field is immutable|exceeded quota|must specify (limits|requests)|violates PodSecurity|` +
	`(admission webhook "[\w.-]+" )?does not support dry run|failed calling webhook "[\w.-]+"|is being terminated|already allocated|` +
	`field not declared in schema|expected (string|numeric|boolean|map|list)`)

// fieldPath matches a path as the API server spells it, such as spec.containers[0].env or data[tls.key].
var fieldPath = regexp.MustCompile(`^[\w./\[\]-]+$`)

// misfit matches the start of a complaint that a server-side apply does not fit the schema. It stops before the first key of a list.
var misfit = regexp.MustCompile(`(?m)(?:^|\s)\.([\w./-]+)(?:\[.*)?: (?:field not declared in schema|expected )`)

// WithoutValues returns the error of a request in a form that is safe to print. A refusal can quote
// any value of the object, and nobody has told us which of them are sensitive. So what is left
// of it is the status, who refused, and the fields that were refused.
//
//	Job.batch "j" is invalid: spec.template: Invalid value: {"env":[{"value":"hunter2"}]}: field is immutable
//	the cluster refused it with status 422 (Invalid): field is immutable; at spec.template
func WithoutValues(err error) error {
	refusal, isStatus := errors.AsType[*apierrors.StatusError](err)
	if !isStatus || quotesOnlyNames(err) {
		return err
	}
	original := refusal.ErrStatus
	safe := metav1.Status{Status: metav1.StatusFailure, Code: original.Code}
	reason := http.StatusText(int(original.Code))
	// A webhook may give any text as its reason.
	if By(err) == "" && original.Reason != "" {
		safe.Reason, reason = original.Reason, string(original.Reason)
	}
	who := "cluster"
	if By(err) != "" {
		who = By(err)
	}
	safe.Message = fmt.Sprintf("the %s refused it with status %d (%s)", who, safe.Code, reason)
	if cause := knownCause.FindString(original.Message); cause != "" {
		safe.Message += ": " + cause
	}
	if fields := refusedFields(original); len(fields) > 0 {
		safe.Message += "; at " + strings.Join(fields, ", ")
	}
	return &apierrors.StatusError{ErrStatus: safe}
}

func quotesOnlyNames(err error) bool {
	return By(err) == "" && (IsUnauthorized(err) || apierrors.IsNotFound(err) || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err))
}

func refusedFields(status metav1.Status) []string {
	var fields []string
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			fields = append(fields, cause.Field)
		}
	}
	if strings.HasPrefix(status.Message, "failed to create typed patch object") {
		for _, match := range misfit.FindAllStringSubmatch(status.Message, -1) {
			fields = append(fields, match[1])
		}
	}
	slices.Sort(fields)
	return slices.DeleteFunc(slices.Compact(fields), func(field string) bool { return !fieldPath.MatchString(field) })
}

// OneLine returns an error's text without the values that the cluster may have quoted, and without control characters.
func OneLine(err error) string {
	return strings.Join(strings.FieldsFunc(WithoutValues(err).Error(), unicode.IsControl), " ")
}
