package webhook

import (
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// markPrefix starts every selfLink that is meant for the recorder.
const markPrefix = "hooktrail/"

// markOf returns the mark that the client put on a write, or "". An aggregated server may
// store a selfLink, and every client then sends it back; that is nobody's mark.
func markOf(h *header, object map[string]any, storedSelfLink string) record.Mark {
	if selfLink := metadataText(object, "selfLink"); selfLink != storedSelfLink {
		return plainMark(selfLink)
	}
	if text := record.Text(object); text != "" && h.Operation == "CREATE" {
		if r, _ := record.DecodeFor(record.SubjectOf(object), text); r.Version != 0 && len(r.Entries) == 0 && r.Manager == "" && r.Omitted == 0 {
			return record.MarkUnrecorded
		}
	}
	return ""
}

// foreign returns a selfLink that is not ours, or "".
func foreign(selfLink string) string {
	if strings.HasPrefix(selfLink, markPrefix) {
		return ""
	}
	return selfLink
}

// plainMark returns the mark that a selfLink is, or "".
func plainMark(selfLink string) record.Mark {
	switch mark := record.Mark(selfLink); mark {
	case record.MarkRelay, record.MarkUnrecorded, record.MarkForget, record.MarkAdopt:
		return mark
	}
	return ""
}
