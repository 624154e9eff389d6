package webhook

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/hooktrail/hooktrail/record"
)

const (
	// markPrefix starts every selfLink that is meant for the recorder.
	markPrefix = "hooktrail/"
	// snapshotPrefix names the envelope's format. To a replica of another format the snapshot is lost.
	snapshotPrefix = markPrefix + "snapshot/1/"

	// maxSnapshot bounds the encrypted text, which every other webhook has to carry.
	maxSnapshot = 256 << 10
	// snapshotLife covers the longest admission (about half a minute) and the skew between two replicas' clocks.
	snapshotLife = 2 * time.Minute

	saltSize = 16
)

// The ways in which a snapshot is lost.
var (
	errAbsent     = errors.New("absent")
	errUnreadable = errors.New("unreadable")
	errExpired    = errors.New("expired")
)

// envelope is what the snapshot hook tells the record hook.
type envelope struct {
	TakenAt int64       `json:"at"`
	Mark    record.Mark `json:"mark,omitempty"`
	// SubmittedRecord digests the record that the client sent, which tells it from that of a first round.
	SubmittedRecord string `json:"record"`
	// SubmittedText is that record, if the write is marked and it is not the stored one.
	// A webhook may replace all annotations, and a first round replaces the record.
	SubmittedText string `json:"text,omitempty"`
}

// submittedRecord returns the record annotation that the client sent, or nil if the envelope cannot tell.
func (e envelope) submittedRecord(stored string) *string {
	for _, text := range []string{e.SubmittedText, stored} {
		if record.Sum(text) == e.SubmittedRecord {
			return &text
		}
	}
	return nil
}

// binding names one attempt at one write. A snapshot opens for no other.
func binding(h *header, oldUID, oldVersion string) []byte {
	return fmt.Appendf(nil, "%q %t", []string{
		h.Resource.Group, h.Resource.Resource, h.SubResource, h.Namespace, h.Name, h.Operation,
		oldUID, oldVersion, h.UserInfo.Username,
	}, h.DryRun)
}

// encrypt returns the selfLink that carries a snapshot.
func encrypt(key, boundTo []byte, e envelope, snapshot map[string]any) (string, error) {
	plain, err := json.Marshal(struct {
		envelope
		Snapshot map[string]any `json:"snapshot"`
	}{e, snapshot}, lenient...)
	if err != nil {
		return "", errMalformed
	}
	salt := make([]byte, saltSize)
	rand.Read(salt)
	aead, err := cipherFor(key, salt)
	if err != nil {
		return "", err
	}
	return snapshotPrefix + base64.RawURLEncoding.EncodeToString(aead.Seal(salt, nil, plain, boundTo)), nil
}

// decrypted is a snapshot that is known to belong to the request.
type decrypted struct {
	envelope
	Snapshot tree `json:"snapshot"`
	key      []byte
}

// decrypt reads a selfLink with whichever key fits.
func decrypt(keys [][]byte, boundTo []byte, selfLink string, now time.Time) (decrypted, error) {
	text, found := strings.CutPrefix(selfLink, snapshotPrefix)
	if !found {
		return decrypted{}, errAbsent
	}
	encrypted, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(encrypted) < saltSize || len(selfLink) > maxSnapshot {
		return decrypted{}, errUnreadable
	}
	for _, key := range keys {
		aead, err := cipherFor(key, encrypted[:saltSize])
		if err != nil {
			continue
		}
		plain, err := aead.Open(nil, nil, encrypted[saltSize:], boundTo)
		o := decrypted{key: key}
		if err != nil || json.Unmarshal(plain, &o, lenient...) != nil || o.Snapshot.fields == nil {
			continue
		}
		if now.Sub(time.Unix(o.TakenAt, 0)).Abs() > snapshotLife {
			return decrypted{}, errExpired
		}
		return o, nil
	}
	return decrypted{}, errUnreadable
}

// cipherFor derives a key for each snapshot, so that a shared key never reaches GCM's limit on messages.
func cipherFor(key, salt []byte) (cipher.AEAD, error) {
	derived, err := hkdf.Key(sha256.New, key, salt, snapshotPrefix, 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// plainMark returns the mark that a selfLink is, or "".
func plainMark(selfLink string) record.Mark {
	switch mark := record.Mark(selfLink); mark {
	case record.MarkRelay, record.MarkForget, record.MarkAdopt:
		return mark
	}
	return ""
}
