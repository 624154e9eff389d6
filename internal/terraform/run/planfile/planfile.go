// Package planfile reads and edits saved plans. A saved plan is a zip archive, unless OpenTofu has encrypted it.
package planfile

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"os"
)

// Changes returns the encoded changes of a saved plan, which are nil if it is encrypted. IsPlan is false for any other file.
func Changes(name string) (changes []byte, isPlan bool) {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return nil, isEncrypted(name)
	}
	defer archive.Close()
	changes, err = fs.ReadFile(archive, "tfplan")
	return changes, err == nil
}

// isEncrypted recognises OpenTofu's envelope.
func isEncrypted(name string) bool {
	var envelope struct {
		Version string `json:"encryption_version"`
	}
	text, err := os.ReadFile(name)
	return err == nil && json.Unmarshal(text, &envelope) == nil && envelope.Version != ""
}
