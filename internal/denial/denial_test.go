package denial_test

import (
	"errors"
	"io"
	"net/http"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/denial"
)

func forbidden(name, text string) error {
	return apierrors.NewForbidden(schema.GroupResource{Resource: "pods"}, name, errors.New(text))
}

// denied is the answer of a webhook, which chooses its own status and reason.
func denied(code int32) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Code: code, Reason: "hunter2", Message: `admission webhook "strong.example.com" denied the request: hunter2 is weak`,
		Details: &metav1.StatusDetails{Causes: []metav1.StatusCause{{Field: "the value hunter2", Message: "hunter2"}}},
	}}
}

func TestARefusalKeepsItsReasonAndPathsAndNoValue(t *testing.T) {
	invalid := apierrors.NewInvalid(schema.GroupKind{Kind: "Job"}, "app", field.ErrorList{
		field.Invalid(field.NewPath("spec", "template"), "hunter2", "field is immutable"),
		field.Invalid(field.NewPath("spec", "ports").Index(0), "hunter2", "is wrong"),
	})
	for want, err := range map[string]error{
		`the cluster refused it with status 422 (Invalid): field is immutable; at spec.ports[0], spec.template`: invalid,
		`the admission webhook "strong.example.com" refused it with status 409 (Conflict)`:                      denied(http.StatusConflict),
		`the cluster refused it with status 500 (InternalError)`:                                                apierrors.NewInternalError(errors.New("hunter2 is no JSON")),
		`the cluster refused it with status 403 (Forbidden): exceeded quota`:                                    forbidden("app", "exceeded quota: hunter2"),
		`the cluster refused it with status 403 (Forbidden)`:                                                    forbidden("app", `the value "hunter2" cannot be used`),
		`the ValidatingAdmissionPolicy 'strong' refused it with status 403 (Forbidden)`: forbidden("app",
			`ValidatingAdmissionPolicy 'strong' with binding 'all' denied request: User "hunter2" cannot be a password`),
	} {
		safe := denial.WithoutValues(err)
		assert.Equal(t, "the text", safe.Error(), want)
		if status, _ := errors.AsType[*apierrors.StatusError](safe); status.ErrStatus.Details != nil || status.ErrStatus.Reason == "hunter2" {
			t.Errorf("%s: the status is %+v", want, status.ErrStatus)
		}
	}
}

func TestTheAuthorisersWordsStay(t *testing.T) {
	for _, name := range []string{"", "app", "system:app"} {
		err := forbidden(name, `User "system:serviceaccount:ci:reader" cannot patch resource "pods"`)
		assert.Equal(t, "who refused", denial.IsUnauthorized(err), true)
		assert.Equal(t, "the text", denial.WithoutValues(err).Error(), err.Error())
	}
}

func TestAFaultIsNoJudgement(t *testing.T) {
	for _, fault := range []error{io.EOF, apierrors.NewUnauthorized(""), apierrors.NewInternalError(io.EOF), apierrors.NewTooManyRequests("", 1)} {
		assert.Equal(t, fault.Error(), denial.IsFault(fault), true)
	}
	for _, answer := range []error{nil, forbidden("app", ""), apierrors.NewBadRequest(""), denied(http.StatusInternalServerError)} {
		if denial.IsFault(answer) {
			t.Errorf("%v counts as a fault", answer)
		}
	}
}
