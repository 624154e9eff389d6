package record_test

import (
	"crypto/ed25519"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

func TestOnlyTheSignedTextAboutItsOwnObjectIsVerified(t *testing.T) {
	public, private, err := ed25519.GenerateKey(nil)
	assert.NoError(t, err)
	other, _, err := ed25519.GenerateKey(nil)
	assert.NoError(t, err)
	subject := record.Subject{APIVersion: "v1", Kind: "ConfigMap", Namespace: "shop", Name: "app"}
	text, err := record.Encode(record.Record{Object: subject, Entries: []record.Entry{
		{Path: record.FieldPath("data", "a"), Op: record.Added, By: record.Webhook, Evidence: record.Observed, Digest: "digest"},
	}})
	assert.NoError(t, err)
	signed := record.Sign(text, private)
	assert.Equal(t, "the signature's length", len(signed)-len(text), record.SignatureSize)
	assert.Equal(t, "a second signature", record.Sign(text, private), signed)

	both := []ed25519.PublicKey{other, public}
	for name, c := range map[string]struct {
		text       string
		keys       []ed25519.PublicKey
		isVerified bool
	}{
		"signed":                {signed, both, true},
		"not signed":            {text, both, false},
		"by another key":        {signed, both[:1], false},
		"with no key at hand":   {signed, nil, false},
		"with an edited entry":  {strings.Replace(signed, `"a"`, `"b"`, 1), both, false},
		"with a further member": {strings.TrimSuffix(signed, "}") + `,"manager":"mine"}`, both, false},
	} {
		r, err := record.DecodeVerified(subject, c.text, c.keys)
		assert.NoError(t, err)
		assert.Equal(t, name, !r.Entries[0].Unverified, c.isVerified)
	}
	subject.Namespace = "copy"
	copied, err := record.DecodeVerified(subject, signed, both)
	assert.NoError(t, err)
	assert.Equal(t, "on another object", copied, record.Record{})
}
