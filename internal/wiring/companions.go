package wiring

import (
	"context"
	"os/exec"
	"path/filepath"

	"stet/internal/buildinfo"
)

// Companions runs the stet-hook and stet-mcp that are beside this program and
// those that are on PATH. Each that is absent, broken or of another version is a problem.
func Companions(ctx context.Context) ([]Program, []Problem) {
	s := Status{Programs: []Program{}, Problems: []Problem{}}
	for _, b := range []binary{hookBinary, serverBinary} {
		beside, onPath := b.copies()
		if beside == "" && onPath == "" {
			s.Programs = append(s.Programs, Program{Name: b.name})
			s.fail(reinstall, notInstalled, b.name)
		}
		fix := reinstall
		if beside != "" {
			if works := s.checkCopy(ctx, b, beside, fix); works {
				fix = "remove it, or put " + ownDir() + " earlier on PATH"
			}
		}
		if onPath != "" && (beside == "" || !sameFile(onPath, beside)) {
			s.checkCopy(ctx, b, onPath, fix)
		}
	}
	return s.Programs, s.Problems
}

// copies returns the binary's path beside this program and on PATH, or "" for each.
func (b binary) copies() (beside, onPath string) {
	find := func(name string) string {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
		return ""
	}
	return find(filepath.Join(ownDir(), b.name)), find(b.name)
}

// checkCopy adds the binary at path to the programs, and reports whether it is of this version.
func (s *Status) checkCopy(ctx context.Context, b binary, path, fix string) bool {
	id, ok := s.checkVersion(ctx, b, "", path, []string{path, b.versionArg}, fix)
	s.Programs = append(s.Programs, Program{Name: b.name, Path: path, Version: id.Version, Verified: ok})
	return ok
}

// checkVersion runs the binary at path, and records a problem unless it is of this version.
func (s *Status) checkVersion(ctx context.Context, b binary, dir, path string, versionArgv []string, fix string) (identity, bool) {
	id, err := b.identify(ctx, dir, versionArgv)
	switch own := buildinfo.Version(); {
	case err != nil:
		s.fail(fix, "%v", err)
	case id.Version != own:
		s.fail(fix, "%s is version %s, but this stet is %s", path, id.Version, own)
	default:
		return id, true
	}
	return id, false
}
