package wiring

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/client"
	"stet/internal/plain"
)

// A Status says whether a client is wired, and whether that wiring works.
type Status struct {
	Client string `json:"client"`
	// Wired is set if any of stet's hooks is in the settings.
	Wired bool `json:"wired"`
	// User is set if this is about the person's own settings.
	User bool `json:"user,omitempty"`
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
	// Limits are what stet cannot do in this client, however it is wired.
	Limits []string `json:"limits"`

	// Damaged is set if settings that mention stet cannot be understood, or have lost its hooks.
	Damaged bool `json:"-"`

	client *client.Client
	glance bool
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
// wrong, unreadable settings included, is among the status's problems. A project
// with no wiring of its own has the status of the person's, if there is any.
func (c Client) Inspect(ctx context.Context, o Options) *Status {
	s := c.inspect(ctx, o)
	unreadable := s.Damaged && slices.ContainsFunc(s.Problems, func(p Problem) bool { return p.file != nil })
	if s.Wired || unreadable || o.User || o.Shared {
		return s
	}
	if !c.HasUserHooks() && (s.Damaged || !c.WasUserWired()) {
		return s
	}
	o.User = true
	return c.inspect(ctx, o)
}

func (c Client) inspect(ctx context.Context, o Options) *Status {
	s := &Status{Client: c.Name, User: o.User, Files: []string{}, Programs: []Program{}, Events: []Event{}, Commands: []string{}, Problems: []Problem{}, Warnings: []Problem{}}
	s.client = c.Client
	s.glance = o.Glance
	s.Limits = slices.DeleteFunc(append([]string{}, c.Limits...), func(limit string) bool { return o.User && limit == client.RootOnly })
	for _, sub := range c.Hooks() {
		s.Events = append(s.Events, Event{Name: sub.Event, Refresh: sub.Refresh})
	}
	p, err := c.newPlan(ctx, o)
	if err == nil {
		err = c.editorFor(o).inspect(ctx, p, o, s)
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		s.Problems = append(s.Problems, *problem)
		s.Damaged = problem.file != nil && strings.Contains(strings.ToLower(problem.file.old.text), "stet")
	} else if err != nil {
		s.fail(s.rewire(), "%v", err)
	}
	if s.Wired && !o.User {
		s.checkBorrowers(o.Root)
	}
	if p != nil && p.gitRefusal != nil {
		s.Problems = append(s.Problems, *p.gitRefusal)
	}
	s.Damaged = s.Damaged || p != nil && !s.Wired && s.wasWired(p.root)
	s.Verified = len(s.Programs) > 0 && !slices.ContainsFunc(s.Programs, func(p Program) bool { return !p.Verified })
	return s
}

func (s *Status) fail(fix, format string, args ...any) {
	s.Problems = append(s.Problems, Problem{Message: plain.Line(fmt.Sprintf(format, args...)), Fix: fix})
}

// requireStep is fail for a step that only the person may take.
func (s *Status) requireStep(fix, format string, args ...any) {
	s.fail(fix, format, args...)
	s.Problems[len(s.Problems)-1].Step = true
}

func (s *Status) warn(fix, format string, args ...any) {
	s.Warnings = append(s.Warnings, Problem{Message: plain.Line(fmt.Sprintf(format, args...)), Fix: fix})
}

// warnOutdated is warn for wiring that works, but lacks what this release would write.
func (s *Status) warnOutdated(fix, format string, args ...any) {
	s.warn(fix, format, args...)
	s.Warnings[len(s.Warnings)-1].Outdated = true
}

// lost returns the problem of hooks that something other than stet took out, or nil.
func (s *Status) lost(root string) error {
	if !s.wasWired(root) {
		return nil
	}
	return problemf(s.rewire(), "stet's hooks were in the settings, but are gone, so nothing is gated (if you meant that, run: %s)", s.Command("remove"))
}

// notWired returns the problem of settings that have none of stet's hooks.
func (s *Status) notWired(p *Plan) error {
	if err := s.lost(p.root); err != nil {
		return err
	}
	where := "in this project"
	if p.user {
		where = "in your own settings"
	}
	return problemf(s.rewire(), "%s is not wired to stet %s", s.client.Title, where)
}

// rewire is the fix for most problems.
func (s *Status) rewire() string { return "run: " + s.Command() }

// Command returns the client's command, with any more words, for the settings that s is about.
func (s *Status) Command(words ...string) string {
	if s.User {
		words = append(words, client.UserFlag)
	}
	return strings.Join(append([]string{"stet", s.Client}, words...), " ")
}

func (s *Status) wasWired(root string) bool {
	if s.User {
		return s.client.WasUserWired()
	}
	return s.client.WasWired(root)
}

// checkEvents looks for events that would reach stet never, partly or twice.
func checkEvents(s *Status, hooks []hook) {
	var missing, doubled []string
	for i, sub := range s.client.Hooks() {
		mine := slices.DeleteFunc(slices.Clone(hooks), func(h hook) bool { return h.Event != sub.Event })
		if len(mine) == 0 {
			if loss := client.LostWithout(sub.Event); loss != "" {
				s.warnOutdated(s.rewire(), "there is no hook for %s, so %s", sub.Event, loss)
			} else {
				missing = append(missing, sub.Event)
			}
			continue
		}
		h := mine[0]
		covered := func(tools string) bool {
			return slices.ContainsFunc(mine, func(h hook) bool { return h.Covers(tools) })
		}
		needed := s.client.GateMatcher(sub.Matcher)
		s.Events[i].Wired = covered(needed)
		if !s.Events[i].Wired {
			s.fail(s.rewire(), "%s", h.Fault(needed, h.doc.name))
		} else if !covered(sub.Matcher) {
			s.warnOutdated(s.rewire(), "%s, so you may be asked what you have answered before", h.Fault(sub.Matcher, h.doc.name))
		}
		if slices.ContainsFunc(mine, func(other hook) bool { return !other.same(h.call) }) {
			doubled = append(doubled, sub.Event)
		}
	}
	if len(missing) > 0 {
		s.fail(s.rewire(), "there is no hook for %s", strings.Join(missing, ", "))
	}
	if len(doubled) > 0 {
		s.fail(s.rewire(), "two different hooks call stet for %s", strings.Join(doubled, ", "))
	}
}

// checkSwitches looks for settings that turn the hooks off, or with server also the MCP
// server. They are someone's choice, so wiring again does not override them.
func (s *Status) checkSwitches(server bool, files ...client.Settings) {
	for _, off := range s.client.SwitchedOff(files...) {
		if filepath.IsAbs(off.File) && inside(managedClaudeDir(), off.File) {
			off.Fix = askAdmin
		}
		if server || !off.ServerOnly {
			s.fail(off.Fix, "%s %s", off.File, off.Does)
		}
	}
}

func (s *Status) lacksServer(file string) error {
	return problemf(s.rewire(), "%s does not list stet's MCP server, so agents cannot use its tools", file)
}
