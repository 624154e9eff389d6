package configuration

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// move is a moved block. Its ends are the steps of an address, such as module, app, ["a"].
type move struct{ from, to []string }

func stepsOf(address hcl.Expression) []string {
	traversal, _ := hcl.AbsTraversalForExpr(address) // Terraform refuses any other expression.
	var steps []string
	for _, step := range traversal {
		switch s := step.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, s.Name)
		case hcl.TraverseAttr:
			steps = append(steps, s.Name)
		case hcl.TraverseIndex:
			steps = append(steps, "["+string(hclwrite.TokensForValue(s.Key).Bytes())+"]")
		}
	}
	return steps
}

func stepsOfAddress(address string) []string {
	expression, _ := hclsyntax.ParseExpression([]byte(address), "", hcl.InitialPos) // State has only valid addresses.
	return stepsOf(expression)
}

func isKey(steps []string, i int) bool {
	return 0 <= i && i < len(steps) && strings.HasPrefix(steps[i], "[")
}

// longestChain ends a cycle of moves, which Terraform refuses.
const longestChain = 100

// Follow returns the address that a plan gives to a resource instance which state still has under an earlier one.
func (modules Modules) Follow(address string) string {
	steps := stepsOfAddress(address)
	for range longestChain {
		next := modules.moveOnce(steps)
		if next == nil {
			break
		}
		steps, address = next, ""
		for i, step := range steps {
			if i > 0 && !isKey(steps, i) {
				address += "."
			}
			address += step
		}
	}
	return address
}

// moveOnce tries the moves of each module on the way to the resource, and returns nil if none applies.
func (modules Modules) moveOnce(steps []string) []string {
	for key, start := "", 0; start < len(steps); {
		rest := steps[start:]
		for _, m := range modules[key].moves {
			// A move between instances takes only the very instance. Any other takes all of them, and keeps their keys.
			isOfInstance := isKey(m.from, len(m.from)-1) || isKey(m.to, len(m.to)-1)
			if len(m.from) > 0 && len(m.from) <= len(rest) && slices.Equal(rest[:len(m.from)], m.from) && (!isOfInstance || !isKey(rest, len(m.from))) {
				return slices.Concat(steps[:start], m.to, rest[len(m.from):])
			}
		}
		if len(rest) < 2 || rest[0] != "module" {
			break
		}
		if key, start = strings.TrimPrefix(key+"."+rest[1], "."), start+2; isKey(steps, start) {
			start++
		}
	}
	return nil
}
