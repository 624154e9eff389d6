package recorder

import (
	"sort"

	"github.com/hooktrail/hooktrail/record"
)

const (
	// annotationsLimit is the API server's limit on all keys and values together.
	annotationsLimit = 256 << 10
	// objectLimit is etcd's default limit on one request.
	objectLimit = 1536 << 10
	// headroom is left for what is added after admission, such as the annotations
	// that the Deployment controller puts beside those it copies.
	headroom = 2 << 10
)

// room returns how long a record the admitted object can take.
func room(w Write) int {
	metadata, _ := w.Admitted["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	used := len(record.Annotation)
	for key, value := range annotations {
		if text, _ := value.(string); key != record.Annotation {
			used += len(key) + len(text)
		}
	}
	// Half of the object's room is held back, because JSON escapes the record's quotes.
	inObject := (objectLimit - headroom - w.Size + len(record.Text(w.Admitted))) / 2
	return min(record.MaxSize, annotationsLimit-headroom-used, inObject, roomInReviews(w))
}

// roomInReviews keeps this review, and that of the next update, within what other webhooks accept. That one has the record twice.
func roomInReviews(w Write) int {
	if w.ReviewSize == 0 {
		return record.MaxSize
	}
	submitted := len(record.Text(w.Admitted))
	this := w.ReviewSize - submitted - len(record.Text(w.Old))
	next := 2 * (w.Size - submitted)
	return min(SpareInReview(this), SpareInReview(next)-2*headroom) / 4
}

func keepIfRoom(text string, w Write) string {
	if len(text) > room(w) {
		return ""
	}
	return text
}

// signedWithin is [encodeWithin] with room for the signature.
func (w Write) signedWithin(r record.Record, limit int) (text string, omitted int, err error) {
	if text, omitted, err = encodeWithin(r, limit-record.SignatureSize); text != "" && w.SigningKey != nil {
		text = record.Sign(text, w.SigningKey)
	}
	return text, omitted, err
}

// encodeWithin returns as much of the record as fits, and how many entries do
// not. It returns no text for a record that says nothing or cannot fit at all.
func encodeWithin(r record.Record, limit int) (text string, omitted int, err error) {
	if len(r.Tampered) > 0 {
		if text, err = record.Encode(r); len(text) <= limit {
			return text, 0, err
		}
		// They count as omitted, which an audit reports as a gap.
		r.Omitted, r.Tampered = r.Omitted+len(r.Tampered), nil
	}
	all, omittedBefore := r.Entries, r.Omitted
	if len(all) == 0 && r.Manager == "" && omittedBefore == 0 {
		return "", 0, nil
	}
	encodeFirst := func(count int) bool {
		r.Entries, r.Omitted = all[:count], max(omittedBefore, len(all)-count)
		text, err = record.Encode(r)
		return len(text) <= limit
	}
	const shortestEntry = 50
	most := min(len(all), max(limit, 0)/shortestEntry)
	if most == len(all) && encodeFirst(most) {
		return text, 0, err
	}
	count := sort.Search(most+1, func(count int) bool { return !encodeFirst(count) }) - 1
	if count < 0 {
		return "", len(all), err
	}
	encodeFirst(count)
	return text, len(all) - count, err
}
