package planfile

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hooktrail/hooktrail/internal/terraform/run/configuration"
)

const (
	// rootModule is the folder in which a plan has its copy of the root module.
	rootModule = "tfconfig/m-"
	// guardName sorts last, so that the file overrides the user's own override files.
	guardName = "~hooktrail_override.tf.json"
	// guardVersion is no release of the provider. Terraform quotes it when it refuses the plan.
	guardVersion = "0.0.0-apply-this-plan-with-hooktrail-run"
)

// Guard makes plain Terraform refuse to apply a saved plan, before it starts any provider.
//
// It adds a version constraint that no release meets to the plan's copy of the configuration.
// Terraform checks that when it applies the plan, but not for a reattached provider, and not
// when it shows the plan. So the plan applies wherever hooktrail stands before the provider.
func Guard(name, address string, isOpenTofu bool) error {
	if isEncrypted(name) {
		return errors.New("it is encrypted")
	}
	original, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(original), int64(len(original)))
	if err != nil {
		return err
	}
	folder, err := fs.Sub(archive, rootModule)
	if err != nil {
		return err
	}

	var guarded bytes.Buffer
	writer := zip.NewWriter(&guarded)
	for _, file := range archive.File {
		// A guard from another provider of the same run gives way: one is enough.
		if path.Base(file.Name) != guardName {
			err = errors.Join(err, writer.Copy(file))
		}
	}
	override, createErr := writer.Create(path.Join(rootModule, guardName))
	if err = errors.Join(err, createErr); err != nil {
		return err
	}
	if err = errors.Join(json.NewEncoder(override).Encode(overrideFor(configuration.ReadModule(folder, isOpenTofu), address)), writer.Close()); err != nil {
		return err
	}
	return replaceFile(name, guarded.Bytes())
}

// overrideFor returns an override file that adds the guard to the module's own constraint on a provider.
func overrideFor(root configuration.Module, address string) map[string]any {
	localName := "hooktrail"
	if configuration.Names(root.Source(path.Base(address)), address) {
		localName = path.Base(address)
	}
	for name := range root.Required {
		if configuration.Names(root.Source(name), address) {
			localName = name
		}
	}
	version := strings.TrimPrefix(root.Required[localName].Version+", "+guardVersion, ", ")
	return map[string]any{"terraform": map[string]any{"required_providers": map[string]any{
		localName: map[string]string{"source": address, "version": version},
	}}}
}

// replaceFile swaps the content at once, since a script may already be reading the plan. The file keeps its mode.
func replaceFile(name string, content []byte) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(name), ".hooktrail-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Chmod(info.Mode()), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}
