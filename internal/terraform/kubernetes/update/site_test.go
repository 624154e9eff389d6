package update_test

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
)

const (
	podSpec = "spec.template.spec."
	app     = podSpec + "containers.app."
)

// holderOf returns the object that holds the last name of a dotted path, and makes it if asked.
// A step into a list is an element's name.
func holderOf(object map[string]any, path string, makes bool) (holder map[string]any, name string) {
	names := strings.Split(path, ".")
	var at any = object
	for _, name := range names[:len(names)-1] {
		switch container := at.(type) {
		case map[string]any:
			if container[name] == nil && makes {
				container[name] = map[string]any{}
			}
			at = container[name]
		case []any:
			at = nil
			for _, element := range container {
				if fields, _ := element.(map[string]any); fields["name"] == name {
					at = fields
				}
			}
		}
	}
	holder, _ = at.(map[string]any)
	return holder, names[len(names)-1]
}

func valueAt(object map[string]any, path string) any {
	holder, name := holderOf(object, path, false)
	return holder[name]
}

func listAt(object map[string]any, path string) []any {
	list, _ := valueAt(object, path).([]any)
	return list
}

func setAt(object map[string]any, path string, value any) {
	holder, name := holderOf(object, path, value != nil)
	if value == nil {
		delete(holder, name)
	} else {
		holder[name] = value
	}
}

// site is a map or list whose items each have a key and a value.
type site struct {
	path string
	// element and split make and read a list's element. They are nil for a map.
	element func(key, value string) any
	split   func(element any) (key, value string)
	// isAtomic is true for a list without keys. In it, flag stands before each element, unless that is empty.
	isAtomic bool
	flag     string
}

func keyed(path, keyField, valueField string, isAtomic bool) site {
	return site{
		path: path, isAtomic: isAtomic,
		element: func(key, value string) any { return map[string]any{keyField: key, valueField: value} },
		split: func(element any) (key, value string) {
			fields, _ := element.(map[string]any)
			key, _ = fields[keyField].(string)
			value, _ = fields[valueField].(string)
			return key, value
		},
	}
}

var (
	labels       = site{path: "metadata.labels"}
	data         = site{path: "data"}
	nodeSelector = site{path: podSpec + "nodeSelector"}
	containers   = keyed(podSpec+"containers", "name", "image", false)
	env          = keyed(app+"env", "name", "value", false)
	tolerations  = keyed(podSpec+"tolerations", "key", "value", true)
	args         = site{
		path: app + "args", isAtomic: true,
		element: func(key, value string) any { return "--" + key + "=" + value },
		split: func(element any) (key, value string) {
			text, _ := element.(string)
			key, value, _ = strings.Cut(strings.TrimPrefix(text, "--"), "=")
			return key, value
		},
	}
	// flags repeats one flag, each time with a separate value.
	flags = site{
		path: app + "command", isAtomic: true, flag: "-e",
		element: func(key, value string) any { return key + "=" + value }, split: args.split,
	}
	// hostAliases are keyed by the address, and their values stand in a nested list.
	hostAliases = site{
		path: podSpec + "hostAliases",
		element: func(key, value string) any {
			return map[string]any{"ip": key, "hostnames": []any{value + "." + key}}
		},
		split: func(element any) (key, value string) {
			fields, _ := element.(map[string]any)
			key, _ = fields["ip"].(string)
			return key, strings.TrimSuffix(strings.Trim(text(fields["hostnames"]), `[]"`), "."+key)
		},
	}
	// lists holds one site for each kind of list.
	lists = map[string]site{"env": env, "args": args, "flags": flags, "tolerations": tolerations, "hostAliases": hostAliases}
)

// items returns the values by key. Those of a repeated key are joined.
func (s site) items(object map[string]any) map[string]string {
	items := map[string]string{}
	fields, _ := valueAt(object, s.path).(map[string]any)
	for key, value := range fields {
		if items[key], _ = value.(string); s.path == data.path {
			plain, _ := base64.StdEncoding.DecodeString(items[key])
			items[key] = string(plain)
		}
	}
	for _, element := range listAt(object, s.path) {
		if key, value := s.split(element); value != "" {
			items[key] = strings.TrimPrefix(items[key]+","+value, ",")
		}
	}
	return items
}

// put sets an item, or removes it if the value is empty.
func (s site) put(object map[string]any, key, value string) {
	var result any
	if s.element == nil {
		fields := map[string]any{}
		had, _ := valueAt(object, s.path).(map[string]any)
		maps.Copy(fields, had)
		if fields[key] = value; value == "" {
			delete(fields, key)
		} else if s.path == data.path {
			fields[key] = base64.StdEncoding.EncodeToString([]byte(value))
		}
		if len(fields) > 0 {
			result = fields
		}
		setAt(object, s.path, result)
		return
	}
	list := listAt(object, s.path)
	switch i := slices.IndexFunc(list, func(element any) bool { found, _ := s.split(element); return found == key }); {
	case value == "" && i >= 0:
		if list = slices.Delete(list, i, i+1); i > 0 && list[i-1] == s.flag {
			list = slices.Delete(list, i-1, i)
		}
	case value == "":
	case i < 0:
		s.appends(key, value)(object)
		return
	default:
		fields, isObject := list[i].(map[string]any)
		if changed, _ := s.element(key, value).(map[string]any); isObject {
			maps.Copy(fields, changed)
		} else {
			list[i] = s.element(key, value)
		}
	}
	if len(list) > 0 {
		result = list
	}
	setAt(object, s.path, result)
}

// defaults returns an edit that adds an item unless its key is there.
func (s site) defaults(key, value string) func(map[string]any) {
	return func(object map[string]any) {
		if s.items(object)[key] == "" {
			s.put(object, key, value)
		}
	}
}

// rewrites returns an edit that puts "mirror-" before an item's value, once.
func (s site) rewrites(key string) func(map[string]any) {
	return func(object map[string]any) {
		if value := s.items(object)[key]; value != "" {
			s.put(object, key, "mirror-"+strings.TrimPrefix(value, "mirror-"))
		}
	}
}

// appends returns an edit that adds an element without looking.
func (s site) appends(key, value string) func(map[string]any) {
	return func(object map[string]any) {
		list := listAt(object, s.path)
		if s.flag != "" {
			list = append(list, s.flag)
		}
		setAt(object, s.path, append(list, s.element(key, value)))
	}
}

// reverse turns a list around. A flag stays before its value.
func (s site) reverse(object map[string]any) {
	list := listAt(object, s.path)
	slices.Reverse(list)
	for i := 1; i < len(list); i++ {
		if list[i] == s.flag {
			list[i-1], list[i] = list[i], list[i-1]
		}
	}
}

func (s site) text(object map[string]any) string { return text(shown(valueAt(object, s.path))) }
