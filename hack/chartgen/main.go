// Command chartgen derives the chart's schema and table of values from values.yaml, and the
// kustomize base in config/ from the chart. It runs in the repository's root, with helm on PATH.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const (
	chartDir = "charts/hooktrail"
	baseDir  = "config"
)

// files are contents by slash-separated path.
type files map[string][]byte

func main() {
	check := flag.Bool("check", false, "change nothing, and fail if a generated file is stale")
	flag.Parse()
	if err := run(*check); err != nil {
		fmt.Fprintln(os.Stderr, "chartgen:", err)
		os.Exit(1)
	}
}

func run(check bool) error {
	// Helm validates values against the schema, so that comes first.
	for _, generate := range []func() (files, error){describeValues, renderBase} {
		generated, err := generate()
		if err != nil {
			return err
		}
		if err := generated.sync(check); err != nil {
			return err
		}
	}
	return nil
}

// sync writes the files that differ, or only complains of them. A nil content means that the file must not exist.
func (f files) sync(check bool) error {
	var errs []error
	for _, path := range slices.Sorted(maps.Keys(f)) {
		switch current, _ := os.ReadFile(path); {
		case bytes.Equal(current, f[path]):
		case check:
			errs = append(errs, fmt.Errorf("%s is stale: run `make generate`", path))
		case f[path] == nil:
			errs = append(errs, os.Remove(path))
		default:
			errs = append(errs, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, f[path], 0o644))
		}
	}
	return errors.Join(errs...)
}
