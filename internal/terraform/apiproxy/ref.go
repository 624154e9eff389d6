package apiproxy

import (
	"path"
	"strings"
)

// Ref addresses one object. For matching the provider's requests, Version is ignored.
type Ref struct{ Group, Version, Resource, Namespace, Name string }

func (r Ref) anyVersion() Ref {
	r.Version = ""
	return r
}

func groupVersionPath(group, version string) string {
	if group == "" {
		return path.Join("/api", version)
	}
	return path.Join("/apis", group, version)
}

// parsePath returns the object or collection that a URL's path leads to, or else
// the zero Ref, and whether the path goes on to a subresource.
//
//	/apis/apps/v1/namespaces/shop/deployments/web/scale → {apps v1 deployments shop web}, true
//	/api/v1/namespaces/shop                             → {"" v1 namespaces "" shop}, false
func parsePath(urlPath string) (ref Ref, subresource bool) {
	parts := strings.Split(strings.Trim(urlPath, "/"), "/")
	switch {
	case len(parts) > 2 && parts[0] == "api":
		ref.Version, parts = parts[1], parts[2:]
	case len(parts) > 3 && parts[0] == "apis":
		ref.Group, ref.Version, parts = parts[1], parts[2], parts[3:]
	default:
		return Ref{}, false
	}
	if len(parts) > 2 && parts[0] == "namespaces" && parts[2] != "status" && parts[2] != "finalize" {
		ref.Namespace, parts = parts[1], parts[2:]
	}
	ref.Resource = parts[0]
	if len(parts) > 1 {
		ref.Name = parts[1]
	}
	return ref, len(parts) > 2
}
