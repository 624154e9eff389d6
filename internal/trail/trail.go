// Package trail is the format in which a dry run collects the versions of an
// object on its way through admission, for `hooktrail preview` and `--trace`.
//
// A client starts a trail in metadata.selfLink. Each of the recorder's hooks then
// appends what it sees. The API server wipes selfLink before
// it answers, so from the record hook on the trail is also put in [Annotation].
package trail

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

const (
	// Prefix starts every trail. A token, which holds no slash, follows it.
	Prefix = "hooktrail/trail/"
	// Annotation returns a trail to the client. It appears in dry runs only.
	Annotation = "hooktrail.admission.kubernetes.io/trail"

	// maxSize is half of what all annotations of an object may hold.
	maxSize = 128 << 10
	// maxObject bounds one version after decompression.
	maxObject = 16 << 20
	overflow  = "/overflow"
)

// Hook is the endpoint of the recorder that saw a version. It is also its URL path.
type Hook string

// The hooks. A probe is the recorder, registered for one dry run between other webhooks.
const (
	Snapshot Hook = "snapshot"
	Record   Hook = "record"
	Probe    Hook = "probe"
)

// Stop is the object as one hook saw it.
type Stop struct {
	Hook   Hook
	Object map[string]any
}

var (
	// ErrTooLarge means that the object's versions did not fit.
	ErrTooLarge = errors.New("the object is too large to follow through admission")
	// ErrDamaged means that the text is no trail.
	ErrDamaged = errors.New("a webhook damaged the trail")
)

// Token returns a trail's token, or "" if the text is no trail.
func Token(text string) string {
	rest, isTrail := strings.CutPrefix(text, Prefix)
	if !isTrail {
		return ""
	}
	token, _, _ := strings.Cut(rest, "/")
	return token
}

// HasPassed reports whether a hook has added to the trail.
func HasPassed(text string, hook Hook) bool { return strings.Contains(text, "/"+string(hook)+".") }

// Append adds a stop. An object that has not changed since the last stop takes no room.
func Append(text string, stop Stop) (string, error) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(zip).Encode(stop.Object), zip.Close()); err != nil {
		return "", err
	}
	object := base64.RawURLEncoding.EncodeToString(packed.Bytes())
	if object == lastObject(text) {
		object = ""
	}
	if len(text)+len(object) > maxSize {
		text, object = Prefix+Token(text)+overflow, ""
	}
	return text + "/" + string(stop.Hook) + "." + object, nil
}

func lastObject(text string) (packed string) {
	for part := range strings.SplitSeq(text, "/") {
		if _, object, _ := strings.Cut(part, "."); object != "" {
			packed = object
		}
	}
	return packed
}

// Decode returns a trail's stops in order.
func Decode(text string) ([]Stop, error) {
	rest, isTrail := strings.CutPrefix(text, Prefix+Token(text))
	switch {
	case !isTrail:
		return nil, ErrDamaged
	case strings.HasPrefix(rest, overflow):
		return nil, ErrTooLarge
	}
	var stops []Stop
	var object map[string]any
	for _, part := range strings.Split(rest, "/")[1:] {
		hook, packed, _ := strings.Cut(part, ".")
		if packed != "" {
			object = unpack(packed)
		}
		if object == nil {
			return nil, ErrDamaged
		}
		stops = append(stops, Stop{Hook(hook), object})
	}
	return stops, nil
}

func unpack(packed string) map[string]any {
	zip, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	if err != nil {
		return nil
	}
	decoder := json.NewDecoder(io.LimitReader(zip, maxObject))
	decoder.UseNumber()
	var object map[string]any
	if decoder.Decode(&object) != nil {
		return nil
	}
	return object
}
