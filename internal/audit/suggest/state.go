package suggest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit"
)

// State is the Kubernetes provider's resources in a Terraform state.
type State struct{ resources []resource }

type resource struct {
	Address  string         `json:"address"`
	Mode     string         `json:"mode"`
	Type     string         `json:"type"`
	Name     string         `json:"name"`
	Provider string         `json:"provider_name"`
	Values   map[string]any `json:"values"`
	Tainted  bool           `json:"tainted"`

	// module is the address of the resource's module without instance keys, and "" for the root.
	module string
}

type module struct {
	Address   string     `json:"address"`
	Resources []resource `json:"resources"`
	Children  []module   `json:"child_modules"`
}

var instanceKey = regexp.MustCompile(`\[("(?:[^"\\]|\\.)*"|\d+)\]`)

// ReadState reads the output of `terraform show -json`.
func ReadState(file io.Reader) (State, error) {
	const expected = "expected the output of `terraform show -json`"
	var shown struct {
		FormatVersion string          `json:"format_version"`
		Planned       json.RawMessage `json:"planned_values"`
		Values        struct {
			Root module `json:"root_module"`
		} `json:"values"`
	}
	text, err := io.ReadAll(audit.DecodedText(file))
	if err != nil {
		return State{}, err
	}
	switch err := json.Unmarshal(text, &shown); {
	case err != nil:
		return State{}, fmt.Errorf("%s: %w", expected, err)
	case shown.FormatVersion == "":
		return State{}, errors.New(expected + ", which has a format_version; a state file has not")
	case shown.Planned != nil:
		return State{}, errors.New(expected + " for the state, not for a plan")
	case !strings.HasPrefix(shown.FormatVersion, "1."):
		return State{}, fmt.Errorf("format_version %q is not supported", shown.FormatVersion)
	}
	var s State
	s.gather(shown.Values.Root)
	return s, nil
}

func (s *State) gather(m module) {
	for _, r := range m.Resources {
		if r.Mode == "managed" && strings.HasSuffix(r.Provider, "/kubernetes") {
			r.module = instanceKey.ReplaceAllString(m.Address, "")
			s.resources = append(s.resources, r)
		}
	}
	for _, child := range m.Children {
		s.gather(child)
	}
}
