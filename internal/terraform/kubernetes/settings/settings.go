// Package settings finds the cluster and the credentials that the Kubernetes
// provider would use, from its provider block and the environment.
//
// The provider has two halves, which read the same settings by different rules.
// The text of an error from this package is one clause, and quotes no setting's value.
package settings

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/mod/semver"
	"k8s.io/client-go/rest"
)

// Half is one of the provider's two implementations.
type Half int

const (
	// Typed serves every resource but kubernetes_manifest.
	Typed Half = iota
	// Manifest serves kubernetes_manifest.
	Manifest
)

// HalfFor returns the half that serves a resource type.
func HalfFor(typeName string) Half {
	if typeName == "kubernetes_manifest" {
		return Manifest
	}
	return Typed
}

// HalfOf returns the half that sent a request.
func HalfOf(userAgent string) Half {
	if strings.HasPrefix(userAgent, "HashiCorp/") {
		return Typed
	}
	return Manifest
}

// Settings are a provider's inputs, apart from the environment and the working directory, which are this process's.
type Settings struct {
	// Block is the provider block.
	Block cty.Value
	// Version is the provider's release, such as v2.30.0.
	Version string
}

func (s Settings) isOlderThan(version string) bool { return semver.Compare(s.Version, version) < 0 }

// connecting lists the settings that say how to reach the cluster, and unrelated those that do not.
var (
	connecting = []string{
		"host", "username", "password", "insecure", "tls_server_name", "client_certificate", "client_key",
		"cluster_ca_certificate", "config_path", "config_paths", "config_context", "config_context_auth_info",
		"config_context_cluster", "token", "proxy_url", "exec",
	}
	unrelated = []string{"experiments", "ignore_annotations", "ignore_labels"}
)

var errInvalid = errors.New("the provider's settings are not valid")

// ErrUnknown is for settings that lead to no cluster as long as some of them are unknown.
var ErrUnknown = errors.New("the provider's settings are not known until apply")

// Resolve returns each half's client configuration: the same pointer twice, if they read the settings alike.
//
// In a plan, a setting may be unknown. The provider then connects by the others, and so does this.
func (s Settings) Resolve() (map[Half]*rest.Config, error) {
	configs, err := s.resolve()
	if err != nil && !s.Block.IsWhollyKnown() {
		return nil, ErrUnknown
	}
	return configs, err
}

func (s Settings) resolve() (map[Half]*rest.Config, error) {
	if err := s.understood(); err != nil {
		return nil, err
	}
	typed, err := s.typedSource()
	if err != nil {
		return nil, err
	}
	manifest, err := s.manifestSource()
	if err != nil {
		return nil, err
	}
	configs := map[Half]*rest.Config{}
	if configs[Typed], err = s.load(typed); err != nil {
		return nil, err
	}
	if reflect.DeepEqual(typed, manifest) {
		configs[Manifest] = configs[Typed]
	} else if configs[Manifest], err = s.load(manifest); err != nil {
		return nil, err
	}
	return configs, nil
}

// understood returns an error unless it is known what the provider makes of every setting.
func (s Settings) understood() error {
	if s.Block.IsNull() || !s.Block.IsKnown() || !s.Block.Type().IsObjectType() {
		return errInvalid
	}
	for _, name := range []string{"host", "token", "cluster_ca_certificate"} {
		if !s.Block.Type().HasAttribute(name) {
			return fmt.Errorf("the provider has no setting %s", name)
		}
	}
	return areUnderstood(s.Block)
}

func areUnderstood(block cty.Value) error {
	for name, value := range block.AsValueMap() {
		if slices.Contains(connecting, name) && !value.IsWhollyKnown() && !value.Type().IsPrimitiveType() {
			return ErrUnknown
		}
		isSet := !value.IsKnown() || !value.IsNull() && (!value.CanIterateElements() || value.LengthInt() > 0)
		if isSet && !slices.Contains(connecting, name) && !slices.Contains(unrelated, name) {
			return fmt.Errorf("hooktrail does not know the provider's setting %s", name)
		}
	}
	return nil
}
