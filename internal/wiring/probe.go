package wiring

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// A probe is one program to run, as the settings would.
type probe struct {
	binary      binary
	versionArgv []string
	// personal is set if the person named the program, and not a repository
	// that they may only have cloned.
	personal bool
}

// installed reports whether the probe only asks a copy of stet about itself, and
// one that did not come with the clone. Its program was found at path.
func (pr probe) installed(root, path string) bool {
	isStet := func(path string) bool { return pr.binary.is(path) || programName(path) == "stet" }
	args := pr.versionArgv[1:]
	if n := len(args) - 2; n >= 0 && args[n] == clientFlag {
		args = args[:n]
	}
	if !slices.Equal(args, []string{pr.binary.versionArg}) && !slices.Equal(args, []string{"hook", pr.binary.versionArg}) {
		return false
	}
	// A name on PATH may be a version manager's link; a path may be the clone's link to anything.
	if !isStet(path) || strings.ContainsAny(pr.versionArgv[0], `/\`) && !isStet(safefile.Resolve(path)) {
		return false
	}
	clone := git.Bounds(root)
	if isHome(clone) {
		clone = root
	}
	return !inside(clone, path) || inside(ownDir(), path) && inside(clone, ownDir())
}

// verify runs a program and compares its answer with this binary's.
func (s *Status) verify(ctx context.Context, root string, pr probe) {
	path, err := resolve(root, pr.versionArgv[0])
	s.Programs = append(s.Programs, Program{Name: pr.binary.name, Path: path})
	program := &s.Programs[len(s.Programs)-1]
	if err != nil {
		s.fail(s.rewire(), "the settings start a program that cannot run: %v", err)
		return
	}
	if s.glance && (!pr.binary.is(path) || !pr.installed(root, path)) {
		return
	}
	if !pr.personal && !pr.installed(root, path) {
		s.warn("read the command, and check it yourself with: "+plain.Line(strings.Join(pr.versionArgv, " ")),
			"did not run %s, which a committed file names", path)
		return
	}
	fix := reinstall
	if pr.versionArgv[0] != pr.binary.name && filepath.Dir(path) != ownDir() {
		fix = "repair that program, or go back to the installed one with: " + s.Command()
	}
	id, ok := s.checkVersion(ctx, pr.binary, root, path, pr.versionArgv, fix)
	program.Version = id.Version
	if !ok {
		return
	}
	var unknown []string
	for _, e := range s.Events {
		if pr.binary == hookBinary && !slices.ContainsFunc(id.Events, func(name string) bool { return strings.EqualFold(name, e.Name) }) {
			unknown = append(unknown, e.Name)
		}
	}
	if len(unknown) > 0 {
		s.fail(fix, "%s does not handle %s", path, strings.Join(unknown, ", "))
	}
	program.Verified = len(unknown) == 0
}
