package denial_test

import (
	"errors"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/record"
)

func TestNoRefusalQuotesASecret(t *testing.T) {
	secret, configMap := record.Subject{APIVersion: "v1", Kind: "Secret"}, record.Subject{APIVersion: "v1", Kind: "ConfigMap"}
	forbidden := func(text string) error {
		return apierrors.NewForbidden(schema.GroupResource{Resource: "secrets"}, "app", errors.New(text))
	}
	for _, err := range []error{
		forbidden(`ValidatingAdmissionPolicy 'strong' with binding 'all' denied request: "hunter2" cannot be a password`),
		apierrors.NewBadRequest(`admission webhook "strong.example.com" denied the request: hunter2 is weak`),
		apierrors.NewInternalError(errors.New("hunter2 is no JSON")),
	} {
		safe := denial.WithoutValues(err, secret)
		if strings.Contains(safe.Error(), "hunter2") || !strings.Contains(safe.Error(), denial.By(err)) || denial.IsUnauthorized(err) {
			t.Errorf("%q became %q", err, safe)
		}
		assert.Equal(t, "the reason", apierrors.ReasonForError(safe), apierrors.ReasonForError(err))
		assert.Equal(t, "for another kind", denial.WithoutValues(err, configMap).Error(), err.Error())
	}
	unauthorized := forbidden(`User "reader" cannot patch resource "secrets"`)
	assert.Equal(t, "the authoriser's words", denial.WithoutValues(unauthorized, secret).Error(), unauthorized.Error())
}
