// Package denial reads why a request has failed, and who has refused it.
package denial

import (
	"errors"
	"net/http"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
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

// notAllowed matches the start of the authoriser's refusal.
var notAllowed = regexp.MustCompile(`^(\S+ )?("[^"]*" )?(is )?forbidden: User "[^"]*" cannot `)

// IsUnauthorized tells the authoriser's refusal from a validator's, which has the same status.
func IsUnauthorized(err error) bool {
	status, isStatus := errors.AsType[*apierrors.StatusError](err)
	return isStatus && apierrors.IsForbidden(err) && By(err) == "" && notAllowed.MatchString(status.ErrStatus.Message)
}

// IsFault reports whether a request failed without being judged: the connection broke, the token had
// expired, or a server was in trouble. The same request may succeed a moment later.
func IsFault(err error) bool {
	status, isStatus := errors.AsType[*apierrors.StatusError](err)
	if !isStatus {
		return err != nil
	}
	code := int(status.ErrStatus.Code)
	isPassing := slices.Contains([]int{http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusTooManyRequests}, code)
	return By(err) == "" && (isPassing || code >= http.StatusInternalServerError)
}

// IsRefusal reports whether the cluster has judged a write and will not have it.
func IsRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err)
}
