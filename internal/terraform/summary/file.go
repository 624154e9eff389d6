package summary

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// File is where a summary goes. Its extension gives the format.
type File string

// Check refuses a name that gives no format, or that lies in no folder.
func (f File) Check() error {
	if _, err := f.encode(Summary{}); err != nil {
		return err
	}
	if _, err := os.ReadDir(filepath.Dir(string(f))); err != nil {
		return fmt.Errorf("the summary cannot be written: %w", err)
	}
	return nil
}

func (f File) encode(s Summary) ([]byte, error) {
	switch strings.ToLower(filepath.Ext(string(f))) {
	case ".json":
		text, err := json.MarshalIndent(s, "", "  ")
		return append(text, '\n'), err
	case ".md", ".markdown":
		return s.Markdown(), nil
	}
	return nil, fmt.Errorf("the name of the summary, %s, must end in .json or .md", f)
}

func (f File) Write(s Summary) error {
	text, err := f.encode(s)
	if err != nil {
		return err
	}
	return os.WriteFile(string(f), text, 0o666) //nolint:gosec // It holds no secret, and another user's job may post it.
}

// Shared is a file in which the processes of one run pool their findings.
type Shared struct {
	Path string
	// Run tells this run from an earlier one, whose findings are dropped.
	Run string
}

type pooled struct {
	Run string `json:"run"`
	Summary
}

// Add hands all findings so far to use, while no other process can add any.
func (s Shared) Add(own Summary, use func(all Summary) error) error {
	return lockedfile.Transform(s.Path, func(text []byte) ([]byte, error) {
		var c Collector
		var earlier pooled
		if json.Unmarshal(text, &earlier) == nil && earlier.Run == s.Run {
			c.Merge(earlier.Summary)
		}
		c.Merge(own)
		all := c.Summary()
		if err := use(all); err != nil {
			return nil, err
		}
		return json.Marshal(pooled{s.Run, all})
	})
}
