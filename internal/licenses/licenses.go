// Package licenses holds the licence texts that go with every copy of the program. `make generate` writes them.
package licenses

import "embed"

// Files has hooktrail's own licence, and those of the libraries in it.
//
//go:embed LICENSE THIRD_PARTY_LICENSES
var Files embed.FS
