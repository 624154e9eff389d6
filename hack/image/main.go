// Command image is the last step of `make image`. From the staged platforms named in its arguments, it writes the
// image that the Dockerfile describes, as an OCI layout in DIR/image.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/hooktrail/hooktrail/hack/internal/staged"
)

func main() {
	dir := flag.String("dir", "dist", "the folder that holds stage/, and receives image/")
	version := flag.String("version", "", "the version, which is also the image's name in the layout")
	source := flag.String("source", "", "the address of the source code")
	flag.Parse()
	log.SetFlags(0)
	if err := write(*dir, *version, *source, flag.Args()); err != nil {
		log.Fatal("image: ", err)
	}
}

func write(dir, version, source string, platforms []string) error {
	config := v1.Config{
		Entrypoint: []string{"/hooktrail"},
		// A number, since the kubelet cannot check runAsNonRoot against a name.
		User: "65532:65532",
		Labels: map[string]string{
			"org.opencontainers.image.licenses": "Apache-2.0",
			"org.opencontainers.image.source":   source,
			"org.opencontainers.image.version":  version,
		},
	}
	var index v1.ImageIndex = empty.Index
	for _, name := range platforms {
		platform, err := staged.Load(dir, name)
		if err != nil {
			return err
		}
		image, err := build(platform, config)
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add:        image,
			Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: platform.OS, Architecture: platform.Arch}},
		})
	}
	path, err := layout.Write(filepath.Join(dir, "image"), empty.Index)
	if err != nil {
		return err
	}
	if err := path.AppendIndex(index, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": version})); err != nil {
		return err
	}
	digest, err := index.Digest()
	if err != nil {
		return err
	}
	fmt.Printf("Wrote %s (%s). Push it with:\n  crane push %[1]s REPOSITORY:%[3]s\n", path, digest, version)
	return nil
}

func build(platform *staged.Platform, config v1.Config) (v1.Image, error) {
	files, err := platform.Tar()
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(
		func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files)), nil },
		tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           platform.OS,
		Architecture: platform.Arch,
		Created:      v1.Time{Time: staged.Time},
		RootFS:       v1.RootFS{Type: "layers"},
		Config:       config,
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(mutate.ConfigMediaType(mutate.MediaType(base, types.OCIManifestSchema1), types.OCIConfigJSON), layer)
}
