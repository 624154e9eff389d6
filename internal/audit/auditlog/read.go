// Package auditlog names the webhook behind each recorded field, from the API server's audit log.
package auditlog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/hooktrail/hooktrail/internal/audit"
)

// longestLine is well above an event that holds the largest object several times.
const longestLine = 64 << 20

// Read streams one log in JSON lines, plain or gzipped. Logs must be read oldest
// first. It returns a warning, or "", about lines that had to be skipped.
func (t *Tracker) Read(file io.Reader) (warning string, err error) {
	buffered := bufio.NewReader(file)
	file = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if file, err = gzip.NewReader(buffered); err != nil {
			return "", err
		}
	}
	lines := bufio.NewScanner(audit.DecodedText(file))
	lines.Buffer(make([]byte, 0, 1<<20), longestLine)
	number, events, skipped, firstSkipped := 0, 0, 0, 0
	for lines.Scan() {
		number++
		switch line := bytes.TrimSpace(lines.Bytes()); {
		case len(line) == 0:
		case t.readLine(line):
			events++
		default:
			if skipped++; skipped == 1 {
				firstSkipped = number
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("line %d is longer than %d MiB", number+1, longestLine>>20)
	case errors.Is(err, io.ErrUnexpectedEOF) && events > 0:
		return fmt.Sprintf("the compressed file is cut off at line %d", number), nil
	case err != nil:
		return "", err
	case events == 0:
		return "", errors.New("no audit events: expected the API server's log, with one JSON event on each line")
	case skipped > 0:
		return fmt.Sprintf("skipped %d of %d lines as cut off or not audit events, the first being line %d", skipped, number, firstSkipped), nil
	}
	return "", nil
}

// readLine reports whether the line is an audit event. Only writes to watched objects are decoded whole.
func (t *Tracker) readLine(line []byte) bool {
	if !bytes.Contains(line, []byte(`"auditID"`)) {
		return false
	}
	if !bytes.Contains(line, []byte("mutation.webhook.admission.k8s.io")) {
		return line[0] == '{' && json.Valid(line)
	}
	var e event
	if json.Unmarshal(line, &e) != nil {
		return false
	}
	t.observe(e)
	return true
}
