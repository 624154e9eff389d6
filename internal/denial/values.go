package denial

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// knownCause matches fixed phrases of the API server that say why it refused, and that hold no value.
var knownCause = regexp.MustCompile(`field is immutable|exceeded quota|must specify (limits|requests)|violates PodSecurity|` +
	`(admission webhook "[\w.-]+" )?does not support dry run|failed calling webhook "[\w.-]+"|is being terminated|already allocated`)

// fieldPath matches a path as the API server spells it, such as spec.containers[0].env or data[tls.key].
var fieldPath = regexp.MustCompile(`^[\w./\[\]-]+$`)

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
	if fields := refusedFields(original.Details); len(fields) > 0 {
		safe.Message += "; at " + strings.Join(fields, ", ")
	}
	return &apierrors.StatusError{ErrStatus: safe}
}

func quotesOnlyNames(err error) bool {
	return By(err) == "" && (IsUnauthorized(err) || apierrors.IsNotFound(err) || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err))
}

func refusedFields(details *metav1.StatusDetails) []string {
	if details == nil {
		return nil
	}
	var fields []string
	for _, cause := range details.Causes {
		if fieldPath.MatchString(cause.Field) && !slices.Contains(fields, cause.Field) {
			fields = append(fields, cause.Field)
		}
	}
	return fields
}
