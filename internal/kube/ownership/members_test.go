package ownership_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
)

func labelOwner(t *testing.T, labels string) ownership.Manager {
	t.Helper()
	m := ownership.Manager{Index: 2}
	if err := json.Unmarshal([]byte(`{"f:metadata":{"f:labels":`+labels+`}}`), &m.Fields); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestFieldNamesJoinsManagers(t *testing.T) {
	both := ownership.ClaimOf(labelOwner(t, `{".":{},"f:b":{},"f:c":{}}`), labelOwner(t, `{"f:a":{},"f:b":{}}`))
	if got := both.Field("metadata").Field("labels").FieldNames(); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestOwnsMoreThanLooksAtEveryDepth(t *testing.T) {
	one, two := labelOwner(t, `{"f:a":{}}`), labelOwner(t, `{"f:a":{},"f:b":{}}`)
	if !two.OwnsMoreThan(one) || one.OwnsMoreThan(two) || one.OwnsMoreThan(one) {
		t.Error("only the manager of two labels owns more")
	}
}

func TestPointerEscapesNames(t *testing.T) {
	const want = "/metadata/managedFields/2/fieldsV1/f:metadata/f:labels/f:example.com~1a~0b"
	if got := labelOwner(t, `{}`).Pointer("metadata", "labels", "example.com/a~b"); got != want {
		t.Errorf("got %s", got)
	}
}
