package configuration_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/terraform/install"
	"github.com/hooktrail/hooktrail/internal/terraform/run/configuration"
)

type files = map[string]string

func required(entry string) string {
	return "terraform {\n  required_providers {\n    " + entry + "\n  }\n}\n"
}

func TestConstraintsAreFoundAsTerraformFindsThem(t *testing.T) {
	const installed = `{"Modules": [{"Key": "a", "Dir": "a"}, {"Key": "a.b", "Dir": "elsewhere"}]}`
	allows, forbids := required(`kubernetes = { version = "~> 3.0" }`), required(`kubernetes = { version = "~> 2.38" }`)
	for name, test := range map[string]struct {
		files                 files
		isOpenTofu, isRefused bool
	}{
		"none":                 {files: files{"main.tf": required(`kubernetes = { source = "hashicorp/kubernetes" }`)}},
		"one that is met":      {files: files{"main.tf": allows}},
		"one that is not":      {files: files{"main.tf": forbids}, isRefused: true},
		"a byte order mark":    {files: files{"main.tf": "\ufeff" + forbids}, isRefused: true},
		"a version alone":      {files: files{"main.tf": required(`kubernetes = "< 3"`)}, isRefused: true},
		"another local name":   {files: files{"main.tf": required(`k = { source = "HashiCorp/Kubernetes", version = "!= 3.1.0", configuration_aliases = [k.a] }`)}, isRefused: true},
		"another provider":     {files: files{"main.tf": required(`kubernetes = { source = "other/kubernetes", version = "1.0.0" }`)}},
		"a provider block":     {files: files{"main.tf": `provider "kubernetes" { version = "2.0.0" }`}, isRefused: true},
		"JSON":                 {files: files{"main.tf.json": `{"terraform": {"required_providers": {"kubernetes": {"version": "2.0.0"}}}}`}, isRefused: true},
		"an override allows":   {files: files{"a_override.tf": allows, "main.tf": forbids}},
		"an override forbids":  {files: files{"override.tf": forbids, "versions.tf": allows}, isRefused: true},
		"files that none read": {files: files{".main.tf": forbids, "main.tf.bak": forbids, "main.tofu": forbids, "a/main.tf": forbids}},
		"OpenTofu's own file":  {files: files{"main.tofu": forbids}, isOpenTofu: true, isRefused: true},
		"OpenTofu's twin wins": {files: files{"main.tofu": "", "main.tf": forbids}, isOpenTofu: true},
		"a nested module":      {files: files{"main.tf": allows + `module "a" {}`, "a/main.tf": `module "b" {}`, "elsewhere/main.tf": forbids}, isRefused: true},
		"a module that is out": {files: files{"main.tf": `module "a" {}`, "a/main.tf": "", "elsewhere/main.tf": forbids}},
		"broken files":         {files: files{"main.tf": `terraform { "`, "main.tf.json": `[`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			t.Setenv("TF_DATA_DIR", "data")
			test.files["data/modules/modules.json"] = installed
			for path, content := range test.files {
				assert.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
				assert.NoError(t, os.WriteFile(path, []byte(content), 0o600))
			}
			err := configuration.Read(".", test.isOpenTofu).Check(install.Provider{Address: "registry.terraform.io/hashicorp/kubernetes", Version: "3.1.0"})
			if (err != nil) != test.isRefused {
				t.Errorf("got %v", err)
			}
		})
	}
}
