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
	"github.com/klauspost/compress/zstd"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

const (
	// snapshotPrefix names the envelope's format. To a replica of another format the snapshot is lost.
	snapshotPrefix = markPrefix + "snapshot/2/"
	// reinvokePrefix takes its place to ask for the [reinvokeHook].
	reinvokePrefix = markPrefix + "reinvoke/2/"

	// maxSealed bounds the selfLink. An audit log has each patch, so up to three of them beside the
	// record, and by default drops an event that is over 100 KiB without its bodies.
	maxSealed = 10 << 10
	// maxPlain bounds an envelope before compression.
	maxPlain = 256 << 10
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

// These fail only on a bad option.
var (
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(maxPlain), zstd.WithEncoderCRC(false))
	decompressor, _ = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(2*maxPlain))
)

// envelope is what one call tells the later calls of the same write.
type envelope struct {
	TakenAt int64       `json:"at"`
	Mark    record.Mark `json:"mark,omitempty"`
	// SubmittedRecord digests the record that the client sent, which tells it from that of a first round.
	SubmittedRecord string `json:"record"`
	// SubmittedText is that record, if the write is marked and it is not the stored one.
	// A webhook may replace all annotations, and a first round replaces the record.
	SubmittedText string `json:"text,omitempty"`
	// Snapshot is the submitted object. It is empty if the first call was lost.
	Snapshot tree `json:"snapshot,omitzero"`
	// FirstRound is set once the record hook has been called, and holds the [changedParts] that it saw.
	FirstRound tree `json:"first,omitzero"`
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

// roomIn returns how long a selfLink a review of this length can take. Half is left for what other webhooks add.
func roomIn(reviewLength int) int { return min(maxSealed, recorder.SpareInReview(reviewLength)/2) }

// seal returns the envelope encrypted, and folded until it fits, to follow one of the prefixes. It returns "" if there is no room.
func (e envelope) seal(key, boundTo []byte, room int) (string, error) {
	const tries = 6
	snapshot, firstRound := e.Snapshot.fields, e.FirstRound.fields
	var trees *measured
	for range tries {
		plain, err := json.Marshal(e, lenient...)
		if err != nil {
			return "", errMalformed
		}
		budget := maxPlain / 2
		if len(plain) <= maxPlain {
			sealed, err := encrypt(key, boundTo, plain)
			length := len(snapshotPrefix) + len(sealed)
			if err != nil || length <= room {
				return sealed, err
			}
			budget = len(plain) * room / length * 2 / 3
		}
		if trees == nil {
			trees = measure([]any{snapshot, firstRound})
		}
		if trees.opened > budget {
			break
		}
		folded, _ := trees.within(budget)
		// An absent tree comes back as it went in, a nil map.
		e.Snapshot.fields, e.FirstRound.fields, e.SubmittedText = asObject(asList(folded)[0]), asObject(asList(folded)[1]), ""
	}
	return "", nil
}

func encrypt(key, boundTo, plain []byte) (string, error) {
	salt := make([]byte, saltSize)
	rand.Read(salt)
	aead, err := cipherFor(key, salt)
	if err != nil {
		return "", err
	}
	return base64.RawURLEncoding.EncodeToString(aead.Seal(salt, nil, compressor.EncodeAll(plain, nil), boundTo)), nil
}

// open reads a selfLink with whichever key fits, and returns that too.
func open(keys [][]byte, boundTo []byte, selfLink string, now time.Time) (envelope, []byte, error) {
	sealed, found := strings.CutPrefix(selfLink, snapshotPrefix)
	if !found {
		if sealed, found = strings.CutPrefix(selfLink, reinvokePrefix); !found {
			return envelope{}, nil, errAbsent
		}
	}
	encrypted, err := base64.RawURLEncoding.DecodeString(sealed)
	if err != nil || len(encrypted) < saltSize || len(selfLink) > maxSealed {
		return envelope{}, nil, errUnreadable
	}
	for _, key := range keys {
		aead, err := cipherFor(key, encrypted[:saltSize])
		if err != nil {
			continue
		}
		plain, err := aead.Open(nil, nil, encrypted[saltSize:], boundTo)
		if err == nil {
			plain, err = decompressor.DecodeAll(plain, nil)
		}
		var e envelope
		if err != nil || json.Unmarshal(plain, &e, lenient...) != nil {
			continue
		}
		if now.Sub(time.Unix(e.TakenAt, 0)).Abs() > snapshotLife {
			return envelope{}, nil, errExpired
		}
		return e, key, nil
	}
	return envelope{}, nil, errUnreadable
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
