// Command dist is the last step of `make dist`. From the staged platforms named in its arguments and the packaged
// chart, it writes the archives, the krew manifest and checksums.txt.
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"
	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/hack/internal/staged"
)

type release struct {
	dir, version, homepage, downloads string

	checksums []byte
}

func main() {
	var r release
	flag.StringVar(&r.dir, "dir", "dist", "the folder that holds stage/ and the chart, and receives the results")
	flag.StringVar(&r.version, "version", "", "the version, such as v1.2.3")
	flag.StringVar(&r.homepage, "homepage", "", "the project's address")
	flag.StringVar(&r.downloads, "downloads", "", "the address under which the archives will be published")
	flag.Parse()
	log.SetFlags(0)
	if err := r.write(flag.Args()); err != nil {
		log.Fatal("dist: ", err)
	}
}

func (r *release) write(platforms []string) error {
	if !semver.IsValid(r.version) {
		return fmt.Errorf("the version %q is not of the form v1.2.3, which krew needs", r.version)
	}
	plugin := newPlugin(r.version, r.homepage)
	for _, name := range platforms {
		platform, err := staged.Load(r.dir, name)
		if err != nil {
			return err
		}
		content, extension, err := archive(platform)
		if err != nil {
			return err
		}
		file := fmt.Sprintf("hooktrail_%s_%s_%s%s", r.version, platform.OS, platform.Arch, extension)
		if err := r.add(file, content); err != nil {
			return err
		}
		plugin.addPlatform(platform, r.downloads+"/"+file, checksum(content))
	}
	manifest, err := yaml.Marshal(plugin)
	if err != nil {
		return err
	}
	if err := r.add("hooktrail.yaml", manifest); err != nil {
		return err
	}
	chartFile := "hooktrail-" + strings.TrimPrefix(r.version, "v") + ".tgz"
	chart, err := os.ReadFile(filepath.Join(r.dir, chartFile))
	if err != nil {
		return err
	}
	r.list(chartFile, chart)
	return os.WriteFile(filepath.Join(r.dir, "checksums.txt"), r.checksums, 0o644)
}

func (r *release) add(file string, content []byte) error {
	r.list(file, content)
	return os.WriteFile(filepath.Join(r.dir, file), content, 0o644)
}

// list adds a line in the format that `sha256sum --check` reads.
func (r *release) list(file string, content []byte) {
	r.checksums = fmt.Appendf(r.checksums, "%s  %s\n", checksum(content), file)
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func archive(platform *staged.Platform) (content []byte, extension string, err error) {
	if platform.OS == "windows" {
		content, err = platform.Zip()
		return content, ".zip", err
	}
	if content, err = platform.Tar(); err != nil {
		return nil, "", err
	}
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	if _, err := w.Write(content); err != nil {
		return nil, "", err
	}
	err = w.Close()
	return compressed.Bytes(), ".tar.gz", err
}
