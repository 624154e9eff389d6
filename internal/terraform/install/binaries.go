package install

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"os"
	"runtime/debug"
)

// Binaries are builds of hooktrail, by platform.
type Binaries map[string]Binary

// Binary is one build of hooktrail.
type Binary struct{ Path, Version string }

// FindBinaries returns this program, which has the given version, and the given builds, each of which says itself what it runs on.
func FindBinaries(version string, files []string) (Binaries, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	binaries := Binaries{ownPlatform: {self, version}}
	own, _ := debug.ReadBuildInfo()
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		info, err := buildinfo.Read(bytes.NewReader(content))
		if err != nil || info.Path != own.Path {
			return nil, fmt.Errorf("%s is not a build of hooktrail; if it is an archive, unpack it", file)
		}
		settings := map[string]string{}
		for _, setting := range info.Settings {
			settings[setting.Key] = setting.Value
		}
		// The package gets this program's licences and version, which would be untrue of another release.
		if info.Main.Version != own.Main.Version || !bytes.Contains(content, []byte(version)) {
			return nil, fmt.Errorf("%s is not hooktrail %s; use builds of one release", file, version)
		}
		binaries[settings["GOOS"]+"_"+settings["GOARCH"]] = Binary{file, version}
	}
	return binaries, nil
}
