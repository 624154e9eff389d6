package main

import "github.com/hooktrail/hooktrail/hack/internal/staged"

// plugin is a krew manifest. krew links the binary as kubectl-NAME, which makes `kubectl hooktrail` work.
type plugin struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec pluginSpec `json:"spec"`
}

type pluginSpec struct {
	Version          string           `json:"version"`
	Homepage         string           `json:"homepage"`
	ShortDescription string           `json:"shortDescription"`
	Description      string           `json:"description"`
	Caveats          string           `json:"caveats"`
	Platforms        []pluginPlatform `json:"platforms"`
}

type pluginPlatform struct {
	Selector struct {
		MatchLabels map[string]string `json:"matchLabels"`
	} `json:"selector"`
	URI    string `json:"uri"`
	SHA256 string `json:"sha256"`
	Bin    string `json:"bin"`
}

func newPlugin(version, homepage string) *plugin {
	p := &plugin{
		APIVersion: "krew.googlecontainertools.github.com/v1alpha2",
		Kind:       "Plugin",
		Spec: pluginSpec{
			Version:          version,
			Homepage:         homepage,
			ShortDescription: "Show what admission webhooks injected into objects",
			Description: "Explains which fields of an object were added or changed by admission\n" +
				"webhooks and controllers, and audits them across a cluster.\n",
			Caveats: "Records exist only on clusters that run the hooktrail recorder.\n",
		},
	}
	p.Metadata.Name = "hooktrail"
	return p
}

func (p *plugin) addPlatform(platform *staged.Platform, uri, sha256 string) {
	entry := pluginPlatform{URI: uri, SHA256: sha256, Bin: platform.Binary}
	entry.Selector.MatchLabels = map[string]string{"os": platform.OS, "arch": platform.Arch}
	p.Spec.Platforms = append(p.Spec.Platforms, entry)
}
