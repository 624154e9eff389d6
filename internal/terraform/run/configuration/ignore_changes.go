package configuration

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// resourceBlock is a resource block of the Kubernetes provider.
type resourceBlock struct {
	// objectName is the name in its metadata block, or "" if that is no constant.
	objectName string
	// ignoreChanges holds the empty path for the keyword "all".
	ignoreChanges []cty.Path
}

// addResource merges a resource block. One in an override file keeps the earlier ignore_changes, unless it has its own.
func (m *Module) addResource(block *hcl.Block) {
	resourceType, name := block.Labels[0], block.Labels[1]
	if m.resources[resourceType] == nil {
		m.resources[resourceType] = map[string]resourceBlock{}
	}
	resource := resourceBlock{ignoreChanges: m.resources[resourceType][name].ignoreChanges}
	for _, metadata := range blocks(block.Body, "metadata") {
		resource.objectName = argument(metadata.Body, "name")
	}
	for _, lifecycle := range blocks(block.Body, "lifecycle") {
		if paths := ignoredPaths(expressionOf(lifecycle.Body, "ignore_changes")); len(paths) > 0 {
			resource.ignoreChanges = paths
		}
	}
	m.resources[resourceType][name] = resource
}

func ignoredPaths(list hcl.Expression) []cty.Path {
	if hcl.ExprAsKeyword(list) == "all" {
		return []cty.Path{{}}
	}
	var paths []cty.Path
	entries, _ := hcl.ExprList(list)
	for _, entry := range entries {
		traversal, problems := hcl.RelTraversalForExpr(entry)
		if problems.HasErrors() {
			// Terraform still accepts a path in quotes.
			traversal, _ = hclsyntax.ParseTraversalAbs([]byte(literal(entry)), "", hcl.InitialPos)
		}
		if len(traversal) > 0 {
			paths = append(paths, pathOf(traversal))
		}
	}
	return paths
}

func pathOf(traversal hcl.Traversal) cty.Path {
	var path cty.Path
	for _, step := range traversal {
		switch s := step.(type) {
		case hcl.TraverseRoot:
			path = path.GetAttr(s.Name)
		case hcl.TraverseAttr:
			path = path.GetAttr(s.Name)
		case hcl.TraverseIndex:
			path = path.Index(s.Key)
		}
	}
	return path
}

// IgnoreChanges returns the paths that ignore_changes lists for the resource that manages an object.
//
// A provider is not told the resource's address. So every block of the type is a candidate, unless it gives its object
// another name. Only if their lists differ is addressesInState asked, which is slow. If that leaves several candidates,
// the result has the paths of all. Too many paths only leave values in state that plain Terraform has there too.
func (modules Modules) IgnoreChanges(resourceType, objectName string, addressesInState func() []string) []cty.Path {
	candidates := map[blockAddress][]cty.Path{}
	var some []cty.Path
	for key, module := range modules {
		for name, block := range module.resources[resourceType] {
			if block.objectName == "" || block.objectName == objectName {
				candidates[blockAddress{key, resourceType, name}], some = block.ignoreChanges, block.ignoreChanges
			}
		}
	}
	isUnanimous := true
	for _, paths := range candidates {
		isUnanimous = isUnanimous && slices.EqualFunc(paths, some, cty.Path.Equals)
	}
	if isUnanimous {
		return some
	}

	inState := map[blockAddress][]cty.Path{}
	for _, address := range addressesInState() {
		block := blockOf(modules.Follow(address))
		if paths, isCandidate := candidates[block]; isCandidate {
			inState[block] = paths
		}
	}
	if len(inState) > 0 {
		candidates = inState
	}
	var all []cty.Path
	for _, paths := range candidates {
		all = append(all, paths...)
	}
	return all
}

// blockAddress names a resource block.
type blockAddress struct{ moduleKey, resourceType, name string }

// blockOf returns the block of a resource instance, such as {"a.b", "t", "r"} for module.a[0].module.b.t.r["x"].
func blockOf(address string) blockAddress {
	steps := slices.DeleteFunc(stepsOfAddress(address), func(step string) bool { return strings.HasPrefix(step, "[") })
	var calls []string
	for ; len(steps) > 2; steps = steps[2:] {
		calls = append(calls, steps[1])
	}
	if len(steps) < 2 {
		return blockAddress{}
	}
	return blockAddress{strings.Join(calls, "."), steps[0], steps[1]}
}
