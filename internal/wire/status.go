package wire

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stet/internal/buildinfo"
	"stet/internal/plain"
)

// A Status says whether a client is wired, and whether that wiring works.
type Status struct {
	Client string `json:"client"`
	// Wired is set if any of stet's hooks is in the settings.
	Wired bool `json:"wired"`
	// Verified is set if every program ran and is of this version.
	Verified bool      `json:"verified"`
	Files    []string  `json:"files"`
	Programs []Program `json:"programs"`
	Events   []Event   `json:"events"`
	// Commands are the slash commands that work.
	Commands []string `json:"commands"`
	// Problems keep stet from doing its job; warnings only limit it.
	Problems []Problem `json:"problems"`
	Warnings []Problem `json:"warnings"`
}

// A Program is a binary that the settings start, and what running it showed.
type Program struct {
	Name     string `json:"name"`
	Path     string `json:"path"`    // empty if it was not found
	Version  string `json:"version"` // empty if it did not answer
	Verified bool   `json:"verified"`
}

// An Event is one that stet needs to hear of.
type Event struct {
	Name  string `json:"name"`
	Wired bool   `json:"wired"`
	// Refresh marks an event that is recorded only while the profile's refresh is on.
	Refresh bool `json:"refresh,omitempty"`
	// LastFired is for the caller to fill in: settings do not know it.
	LastFired *time.Time `json:"lastFired"`
}

// Inspect reads the wiring and runs the programs that it names. Whatever is
// wrong, unreadable settings included, is among the status's problems.
func (c Client) Inspect(ctx context.Context, o Options) *Status {
	s := &Status{Client: c.Name, Files: []string{}, Programs: []Program{}, Events: []Event{}, Commands: []string{}, Problems: []Problem{}, Warnings: []Problem{}}
	p, err := c.newPlan(ctx, o.Root)
	if err == nil {
		err = c.inspect(ctx, p, o, s)
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		s.Problems = append(s.Problems, *problem)
	} else if err != nil {
		s.fail(s.rewire(), "%v", err)
	}
	s.Verified = len(s.Programs) > 0 && !slices.ContainsFunc(s.Programs, func(p Program) bool { return !p.Verified })
	return s
}

func (s *Status) fail(fix, format string, args ...any) {
	s.Problems = append(s.Problems, Problem{plain.Line(fmt.Sprintf(format, args...)), fix})
}

func (s *Status) warn(fix, format string, args ...any) {
	s.Warnings = append(s.Warnings, Problem{plain.Line(fmt.Sprintf(format, args...)), fix})
}

// rewire is the fix for most problems.
func (s *Status) rewire() string { return "run: stet " + s.Client }

// A probe is one program to run, as the settings would.
type probe struct {
	binary   binary
	question []string
	// personal is set if the person named the program, and not a repository
	// that they may only have cloned.
	personal bool
}

// verify runs a program and compares its answer with this binary's.
func (s *Status) verify(ctx context.Context, root string, pr probe) {
	path, err := resolve(root, pr.question[0])
	s.Programs = append(s.Programs, Program{Name: pr.binary.name, Path: path})
	program := &s.Programs[len(s.Programs)-1]
	if err != nil {
		s.fail(s.rewire(), "the settings start a program that cannot run: %v", err)
		return
	}
	installed := (pr.binary.is(path) || programName(path) == "stet") && (!inside(root, path) || inside(ownDir(), path) && inside(root, ownDir()))
	if !installed && !pr.personal {
		s.warn("read the command, and check it yourself with: "+plain.Line(strings.Join(pr.question, " ")),
			"did not run %s, which a committed file names", path)
		return
	}
	fix := reinstall
	if pr.question[0] != pr.binary.name {
		fix = "repair that program, or go back to the installed one with: stet " + s.Client
	}
	id, err := pr.binary.identify(ctx, root, pr.question)
	if err != nil {
		s.fail(fix, "%v", err)
		return
	}
	program.Version = id.Version
	if id.Version != buildinfo.Version {
		s.fail(fix, "%s is version %s, but this stet is %s", path, id.Version, buildinfo.Version)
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
