// Package denial reads who has refused a request.
package denial

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/record"
)

var denier = regexp.MustCompile(`(admission webhook "[\w.-]+") denied the request|(ValidatingAdmissionPolicy '[\w.-]+')(?: with binding '[\w.-]+')? denied request`)

// By returns the API server's name for whoever denied a write, or "" if the error is no denial.
// It leaves out their message, which may quote the object.
func By(err error) string {
	if status, isStatus := errors.AsType[*apierrors.StatusError](err); isStatus {
		if names := denier.FindStringSubmatch(status.ErrStatus.Message); names != nil {
			return names[1] + names[2]
		}
	}
	return ""
}

// IsUnauthorized tells the authoriser's refusal from a validator's, which has the same status.
func IsUnauthorized(err error) bool {
	return apierrors.IsForbidden(err) && By(err) == "" && strings.Contains(err.Error(), `" cannot `)
}

// WithoutValues returns the error of a request about the subject in a form that is safe to print. The
// cluster's complaint about a Secret can quote its values, so only the status and the denier are left of it.
func WithoutValues(err error, subject record.Subject) error {
	status, isStatus := errors.AsType[*apierrors.StatusError](err)
	quotesOnlyNames := By(err) == "" && (IsUnauthorized(err) || apierrors.IsNotFound(err) || apierrors.IsConflict(err))
	if !isStatus || !subject.IsSecret() || quotesOnlyNames {
		return err
	}
	safe := metav1.Status{Status: metav1.StatusFailure, Code: status.ErrStatus.Code, Reason: status.ErrStatus.Reason}
	safe.Message = fmt.Sprintf("the %s refused it with status %d, and its words may quote a value", cmp.Or(By(err), "cluster"), safe.Code)
	return &apierrors.StatusError{ErrStatus: safe}
}
