package record

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"slices"
	"strings"
)

// KeyHolder is the ValidatingWebhookConfiguration that publishes the recorder's public keys, as the certificates in the caBundle
// of its only webhook. That webhook is never called. Where there is none, LocalKeyHolder has the keys of `hooktrail serve --local`.
const (
	KeyHolder      = "hooktrail-signing-key"
	LocalKeyHolder = "hooktrail-local-signing-key"
)

const (
	// signatureField is the last member of a signed record. The signature covers the text as it is without it.
	signatureField = `,"signature":"`
	// signedPrefix keeps a signature from being valid for anything but a record.
	signedPrefix = "hooktrail record\n"
)

// SignatureSize is how much longer [Sign] makes a record.
const SignatureSize = len(signatureField) + (ed25519.SignatureSize*8+5)/6 + len(`"`)

// ErrUnverified means that none of the given keys has signed the record. Anybody who may edit the object could have written it.
var ErrUnverified = errors.New("the record has no signature by a known recorder")

// Sign adds a signature to the result of [Encode]. Equal text and an equal key give an equal result.
func Sign(text string, key ed25519.PrivateKey) string {
	signature := ed25519.Sign(key, []byte(signedPrefix+text))
	return strings.TrimSuffix(text, "}") + signatureField + base64.RawURLEncoding.EncodeToString(signature) + `"}`
}

// Verify returns [ErrUnverified] unless one of the keys has signed this very text.
func Verify(text string, keys []ed25519.PublicKey) error {
	body, isClosed := strings.CutSuffix(text, `"}`)
	at := strings.LastIndex(body, signatureField)
	if !isClosed || at < 0 {
		return ErrUnverified
	}
	signature, err := base64.RawURLEncoding.Strict().DecodeString(body[at+len(signatureField):])
	message := []byte(signedPrefix + body[:at] + "}")
	hasSigned := func(key ed25519.PublicKey) bool {
		return len(key) == ed25519.PublicKeySize && ed25519.Verify(key, message, signature)
	}
	if err != nil || !slices.ContainsFunc(keys, hasSigned) {
		return ErrUnverified
	}
	return nil
}

// DecodeVerified is [DecodeFor] for a reader that trusts only the recorders with these keys. If
// none of them has signed the record, each of its entries is marked [Entry.Unverified].
func DecodeVerified(object Subject, text string, keys []ed25519.PublicKey) (Record, error) {
	r, err := DecodeFor(object, text)
	if r.Version == 0 || Verify(text, keys) == nil {
		return r, err
	}
	unverified := func(e Entry, number int) Entry {
		if e.Unverified = true; r.Version == 1 {
			return e.concealed(number)
		}
		return e
	}
	for i, e := range r.Entries {
		r.Entries[i] = unverified(e, i+1)
	}
	for i, t := range r.Tampered {
		r.Tampered[i].Entry = unverified(t.Entry, len(r.Entries)+i+1)
	}
	return r, nil
}

// PublicKeys returns the Ed25519 keys of the certificates in a PEM bundle, such as that of [KeyHolder].
// A certificate only carries its key, so its names and dates do not count.
func PublicKeys(bundle []byte) []ed25519.PublicKey {
	var keys []ed25519.PublicKey
	for block, rest := pem.Decode(bundle); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			if key, isEd25519 := certificate.PublicKey.(ed25519.PublicKey); isEd25519 {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
