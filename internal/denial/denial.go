// Package denial reads which webhook or policy has refused a write.
package denial

import (
	"errors"
	"regexp"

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
