package audit

import "strings"

// ProviderFilters reports whether typed resources leave a label or annotation out of state unasked.
func ProviderFilters(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	if domain == "app.kubernetes.io" || domain == "service.beta.kubernetes.io" {
		return false
	}
	return strings.HasSuffix(domain, "kubernetes.io") || key == "deprecated.daemonset.template.generation"
}
