// Package tfnames relates the names of the Kubernetes provider's attributes to those of the API's fields.
package tfnames

import (
	"cmp"
	"iter"
	"strings"
)

// InlinedBlock is the one block that the API does not have: its attributes are fields of its parent.
const InlinedBlock = "persistent_volume_source"

// renamed lists the attributes whose names say something else than their fields'.
var renamed = map[string]string{
	"ceph_monitors":       "monitors",
	"data_disk_uri":       "diskURI",
	"endpoints_name":      "endpoints",
	"rados_user":          "user",
	"rbd_image":           "image",
	"rbd_pool":            "pool",
	"storage_provisioner": "provisioner",
	"strategy":            "updateStrategy",
}

// Squash makes snake_case and camelCase names comparable.
func Squash(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// FieldNames are the names of one object's fields.
type FieldNames struct{ bySquashed map[string]string }

// FieldsNamed indexes the names.
func FieldsNamed(names iter.Seq[string]) FieldNames {
	fields := FieldNames{bySquashed: map[string]string{}}
	for name := range names {
		fields.bySquashed[Squash(name)] = name
	}
	return fields
}

// Of returns the field that an attribute stands for, or "". A repeated block has the singular of its list's name.
func (f FieldNames) Of(attribute string) string {
	short := Squash(attribute)
	return cmp.Or(f.bySquashed[short], f.bySquashed[short+"s"], f.bySquashed[short+"es"],
		f.bySquashed[strings.TrimSuffix(short, "y")+"ies"], f.bySquashed[Squash(renamed[attribute])])
}
