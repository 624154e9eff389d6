package plugin

import (
	"path/filepath"
	"runtime/debug"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/record"
)

// fingerprintOf returns the [Provider.Fingerprint] for a provider block.
func (p *pool) fingerprintOf(block cty.Value) string {
	schemas, _ := p.schemas() // They have given the block its type.
	build, isKnown := debug.ReadBuildInfo()
	if p.upstream.Running != nil || !isKnown {
		return ""
	}
	// The provider's file is named after its version.
	parts := []any{build.Main.Version, filepath.Base(p.upstream.Command().Path), len(schemas)}
	for _, name := range []string{"ignore_labels", "ignore_annotations"} {
		if !block.IsNull() && block.Type().HasAttribute(name) {
			parts = append(parts, block.GetAttr(name).GoString())
		}
	}
	return record.Sum(parts)
}

func (p *pool) fingerprint(i *instance) string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if i.configuration == nil {
		return ""
	}
	return i.configuration.fingerprint
}
