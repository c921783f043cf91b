// Package buildinfo says which source the running binary was built from.
//
// Call [Version] or [Read]. One source gives one version, however it was built.
// Nothing is computed until then, so the hook does not pay for it.
package buildinfo

import (
	"cmp"
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
)

// The linker may set these; see the Makefile and .goreleaser.yaml.
var tag, commit, dirty string

// An Info describes a build.
type Info struct {
	// Version is the tag, or else the start of the commit, or else "dev". It
	// ends in "-dirty" if Dirty is set.
	Version string `json:"version"`
	Tag     string `json:"tag"`    // empty unless the commit itself has one
	Commit  string `json:"commit"` // empty if the source was not in git
	Dirty   bool   `json:"dirty"`  // the source had uncommitted changes
}

// Version returns what all three binaries of one build report.
func Version() string { return Read().Version }

// ID differs between builds of different source, even where [Version] cannot
// tell them apart. The binaries of one clean commit share it.
func ID() string {
	if commit != "" && dirty == "" {
		return commit
	}
	return unstampedID()
}

var unstampedID = sync.OnceValue(func() string {
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") && !strings.HasSuffix(build.Main.Version, "+dirty") && dirty == "" {
		return build.Main.Version
	}
	path, _ := os.Executable()
	if info, err := os.Stat(path); err == nil {
		path += " " + strconv.FormatInt(info.ModTime().UnixNano(), 10)
	}
	return path
})

// Read returns what the linker set, or failing that what the go command recorded.
func Read() Info {
	info := Info{Tag: tag, Commit: commit, Dirty: dirty != ""}
	if build, ok := debug.ReadBuildInfo(); ok && commit == "" {
		info = recorded(build)
		info.Tag = cmp.Or(tag, info.Tag)
	}
	info.Version = cmp.Or(info.Tag, info.Commit[:min(12, len(info.Commit))], "dev")
	if info.Dirty {
		info.Version += "-dirty"
	}
	return info
}

func recorded(build *debug.BuildInfo) (info Info) {
	for _, s := range build.Settings {
		switch s.Key {
		case "vcs.revision":
			info.Commit = s.Value
		case "vcs.modified":
			info.Dirty = s.Value == "true"
		}
	}
	// For a commit with no tag, the go command makes up a version.
	madeUp := regexp.MustCompile(`\d{14}-[0-9a-f]{12}$`)
	if v := strings.TrimSuffix(build.Main.Version, "+dirty"); strings.HasPrefix(v, "v") && !madeUp.MatchString(v) {
		info.Tag = v
	}
	return info
}
