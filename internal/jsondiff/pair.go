package jsondiff

import "maps"

// Pair returns the smallest two objects between which [Diff] finds the same changes.
// They have the subtrees that differ, and in a keyed list the keys of the other elements.
//
//	before   {replicas: 2, containers: [{name: app, image: a}]}
//	after    {replicas: 2, containers: [{name: app, image: a}, {name: proxy, image: p}]}
//	pair     {containers: [{name: app}]}  and  {containers: [{name: app}, {name: proxy, image: p}]}
func (d Delta) Pair() (before, after map[string]any) {
	if d.root == nil {
		return nil, nil
	}
	before, _ = d.root.pruned(func(n *node) (any, []string) { return n.before, n.beforeIDs }).(map[string]any)
	after, _ = d.root.pruned(func(n *node) (any, []string) { return n.after, n.afterIDs }).(map[string]any)
	return before, after
}

// pruned returns one side of the pair. Side gives a node's value on that side, and the IDs of its elements.
func (n *node) pruned(side func(*node) (value any, ids []string)) any {
	value, ids := side(n)
	if n.change != nil || value == nil {
		return value
	}
	list, isList := value.([]any)
	if !isList {
		object := map[string]any{}
		for name, child := range n.children {
			if part := child.pruned(side); part != nil {
				object[name] = part
			}
		}
		return object
	}
	keys, _ := n.schema.Keys()
	result, element := make([]any, len(list)), n.schema.Element()
	for i, id := range ids {
		child := n.children[id]
		if result[i] = list[i]; len(keys) == 0 || child != nil && child.change != nil {
			continue
		}
		part := element.KeyOf(list[i], keys)
		if child != nil {
			fields, _ := child.pruned(side).(map[string]any)
			maps.Copy(part, fields)
		}
		result[i] = part
	}
	return result
}
