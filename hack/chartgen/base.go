package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	generatedNote = "# `make generate` writes this from charts/hooktrail. Change it with an overlay.\n"
	namespace     = `apiVersion: v1
kind: Namespace
metadata:
  name: hooktrail
  labels:
    pod-security.kubernetes.io/enforce: restricted
`
)

var helmLabel = regexp.MustCompile(`(?m)^ *app\.kubernetes\.io/managed-by: Helm\n`)

// renderBase takes its certificate from cert-manager, since no key may be committed.
func renderBase() (files, error) {
	helm := exec.Command("helm", "template", "hooktrail", chartDir, "--namespace=hooktrail", "--set=certificate.source=cert-manager")
	helm.Stderr = os.Stderr
	rendered, err := helm.Output()
	if err != nil {
		return nil, fmt.Errorf("helm template: %w", err)
	}
	documents := map[string][]string{"namespace.yaml": {namespace}}
	for _, document := range strings.Split(helmLabel.ReplaceAllString(string(rendered), ""), "---\n# Source: ")[1:] {
		source, text, _ := strings.Cut(document, "\n")
		documents[path.Base(source)] = append(documents[path.Base(source)], strings.TrimSpace(text)+"\n")
	}

	base := files{}
	existing, err := filepath.Glob(baseDir + "/*.yaml")
	for _, stale := range existing {
		base[filepath.ToSlash(stale)] = nil
	}
	kustomization := generatedNote + "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n"
	names := slices.Sorted(maps.Keys(documents))
	for _, name := range names {
		base[baseDir+"/"+name] = []byte(generatedNote + strings.Join(documents[name], "---\n"))
	}
	base[baseDir+"/kustomization.yaml"] = []byte(kustomization + "  - " + strings.Join(names, "\n  - ") + "\n")
	return base, err
}
