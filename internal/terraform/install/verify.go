package install

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Verify returns a sentence for each way in which Terraform could run a stock provider in a working directory.
// WithChdir says that Terraform is started elsewhere, with -chdir.
func Verify(dir string, withChdir bool) ([]string, error) {
	providers, err := Locked(dir)
	if err != nil {
		return nil, err
	}
	if len(providers) == 0 {
		return []string{"No lock file pins the Kubernetes or Helm provider, so init takes the stock one."}, nil
	}
	pins, err := readPins(dir)
	if err != nil {
		return nil, err
	}
	var problems []string
	for _, p := range providers {
		s, err := siteOf(dir, p)
		if err != nil {
			return nil, err
		}
		problems = append(problems, s.problems(pins[p.Address], withChdir)...)
	}
	if warning := CacheWarning(); warning != "" {
		problems = append(problems, warning)
	}
	return problems, nil
}

func (s *site) problems(pinned pin, withChdir bool) (problems []string) {
	note := func(format string, args ...any) {
		problems = append(problems, s.String()+": "+fmt.Sprintf(format, args...))
	}
	wrapped, cure := slices.Concat(pinned.Hashes, slices.Collect(maps.Values(s.wrapped))), "hooktrail provider lock"
	if s.receipt.Version != "" {
		cure = "hooktrail provider install"
	}
	if s.IsWrapped(s.dir) {
		// A lock file that was pinned by hand has no receipt.
		hash, _ := hashOf(os.DirFS(s.installedIn(s.dir))) // Without it, the hash counts as a stock one.
		wrapped = append(wrapped, hash)
	} else if s.IsInstalled(s.dir) {
		note("the installed package is the stock one. Run `terraform init` once the lock file pins hooktrail's.")
	}
	if len(s.Hashes) == 0 || slices.ContainsFunc(s.Hashes, func(hash string) bool { return !slices.Contains(wrapped, hash) }) {
		note("the lock file allows the stock provider, as it does after `terraform providers lock` or `init -upgrade`. Run `%s`.", cure)
	}
	if withChdir && s.receipt.Version != "" {
		note("with -chdir, Terraform looks for terraform.d/plugins where it was started, and finds only the stock provider. Run init in the directory itself, or use a mirror.")
	}
	override := regexp.MustCompile(`(?s)dev_overrides\s*\{[^}]*"[^"\n]*` + regexp.QuoteMeta(s.Address[strings.Index(s.Address, "/")+1:]) + `"`)
	if override.MatchString(cliConfiguration()) {
		note("dev_overrides in the CLI configuration puts another program in its place.")
	}
	return problems
}

var comment = regexp.MustCompile(`(?m)^\s*(#|//).*$`)

// cliConfiguration returns the text of the files that Terraform or OpenTofu would read, without comment lines.
// They are in version 1 of HCL, which the present parser refuses.
func cliConfiguration() string {
	names := []string{os.Getenv("TF_CLI_CONFIG_FILE")}
	if home, _ := os.UserHomeDir(); names[0] == "" {
		names, _ = filepath.Glob(filepath.Join(home, ".terraform.d", "*.tfrc"))
		names = append(names, filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc"))
		if folder := os.Getenv("APPDATA"); folder != "" {
			names = append(names, filepath.Join(folder, "terraform.rc"), filepath.Join(folder, "tofu.rc"))
		}
	}
	var text strings.Builder
	for _, name := range names {
		content, _ := os.ReadFile(name) // Each is optional.
		text.WriteString(comment.ReplaceAllString(string(content), "") + "\n")
	}
	return text.String()
}

var cacheSetting = regexp.MustCompile(`plugin_cache_dir\s*=\s*"([^"]*)"`)

// CacheWarning returns "" unless Terraform would use a plugin cache whose name does not reserve it for hooktrail.
func CacheWarning() string {
	cache := os.Getenv("TF_PLUGIN_CACHE_DIR")
	if found := cacheSetting.FindStringSubmatch(cliConfiguration()); cache == "" && found != nil {
		cache = os.ExpandEnv(found[1])
	}
	if cache == "" || strings.Contains(filepath.Base(cache), "hooktrail") {
		return ""
	}
	return fmt.Sprintf("The plugin cache %s has one place for each version of a provider. So init here breaks any directory that uses the stock provider "+
		`from that cache, and init there puts the stock provider here. Set TF_PLUGIN_CACHE_DIR to a folder with "hooktrail" in its name, for wrapped providers alone.`, cache)
}
