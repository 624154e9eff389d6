package install

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"os"
	"runtime/debug"
)

// Binaries are builds of hooktrail, by platform.
type Binaries map[string]string

// FindBinaries returns this program and the given builds, each of which says itself what it runs on.
func FindBinaries(files []string) (Binaries, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	binaries := Binaries{ownPlatform: self}
	own, _ := debug.ReadBuildInfo()
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		info, err := buildinfo.Read(bytes.NewReader(content))
		switch {
		case err != nil || info.Path != own.Path:
			return nil, fmt.Errorf("%s is not a build of hooktrail; if it is an archive, unpack it", file)
		case !bytes.Contains(content, []byte(noticeName)):
			return nil, fmt.Errorf("%s is a release of hooktrail that cannot serve as a provider", file)
		}
		settings := map[string]string{}
		for _, setting := range info.Settings {
			settings[setting.Key] = setting.Value
		}
		binaries[settings["GOOS"]+"_"+settings["GOARCH"]] = file
	}
	return binaries, nil
}
