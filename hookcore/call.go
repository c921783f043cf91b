package hookcore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"stet/internal/client"
	"stet/internal/git"
	"stet/internal/safefile"
	"stet/internal/session"
	"stet/internal/shell"
)

const (
	// maxFiles is how many of a call's files bring their rules and notes. All are gated.
	maxFiles = 200
	// largeFile is the size, in characters, above which a new file is not held for its rules.
	largeFile = 4000
)

// A call is what one use of a tool does to files.
type call struct {
	shell.Effects // of a shell call, only after readCommand

	ev   *client.Event
	work *workspace

	commandRead bool
	targets     []target // of its writes; see findTargets
	unforeseen  bool     // a write that checks govern leaves text that the call does not show
}

// readCommand works out what a shell call does.
func (c *call) readCommand() {
	if c.ev.Command == "" || c.commandRead {
		return
	}
	home, _ := os.UserHomeDir()
	env := shell.Env{Language: c.ev.Shell, Dir: c.ev.Cwd, Home: home, IsDir: safefile.IsDir}
	if strings.Contains(c.ev.Command, "git") {
		env.Root = git.Top(c.ev.Cwd)
	}
	c.Effects, c.commandRead = shell.Read(c.ev.Command, env), true
	c.Background = c.Background || c.ev.Does.Background
}

// key names the call in the events before and after it.
func (c *call) key() string {
	if c.ev.CallID == "" {
		return session.Digest(c.ev.Tool + string(c.ev.Input))
	}
	return session.Digest(c.ev.CallID)
}

// nothingRan keeps an agent from thinking that the rest of a denied command took effect.
func (c *call) nothingRan() string {
	if c.ev.Command == "" {
		return ""
	}
	return ", and no part of the command ran"
}

// callsGit reports whether the command runs git with one of args.
func (c *call) callsGit(args ...string) bool {
	return slices.ContainsFunc(c.Calls, func(call shell.Call) bool { return call.Program == "git" && hasAny(call.Args, args...) })
}

func hasAny(args []string, wanted ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(wanted, arg) })
}

// isAuthored reports whether the agent chooses the text of a write. It does not when
// it removes, copies or formats a file, or keeps a program's output.
func (c *call) isAuthored(w shell.Write) bool {
	return w.Authored || w.Text != nil || c.ev.Command == "" && w.Kind == shell.Change
}

// isLarge reports whether a write gives more text than is cheap to give again.
func (c *call) isLarge(w shell.Write) bool {
	if len(c.ev.Input) <= largeFile {
		return false
	}
	text, known := c.textAfter(c.work.links.Resolve(w.Path), "")
	return known && utf8.RuneCountInString(text) > largeFile || !known && len(c.Writes) == 1
}

// filesOf returns the files of the writes that keep accepts.
func (c *call) filesOf(keep func(shell.Write) bool) []file {
	var paths []string
	for _, w := range c.Writes {
		if len(paths) < maxFiles && w.Kind != shell.MakeDir && keep(w) {
			paths = append(paths, w.Path)
		}
	}
	return c.work.nearest(paths)
}

func (c *call) writtenFiles() []file { return c.filesOf(func(shell.Write) bool { return true }) }

// byProject groups the files that the call is about to write by project, and
// says of each group which files must wait for their rules.
func (c *call) byProject(files []file) (list []projectWrites) {
	large := map[string]bool{}
	for _, w := range c.Writes[:min(len(c.Writes), maxFiles)] {
		large[w.Path] = large[w.Path] || c.isAuthored(w) && c.isLarge(w) && !safefile.Exists(w.Path)
	}
	namesIn := func(p *project, keep func(shell.Write) bool) (names []string) {
		for _, f := range c.filesOf(keep) {
			if f.project == p {
				names = append(names, f.names...)
			}
		}
		return names
	}
	for _, f := range merged(files) {
		list = append(list, projectWrites{
			file:     f,
			authored: namesIn(f.project, func(w shell.Write) bool { return c.isAuthored(w) && !large[w.Path] }),
			large:    namesIn(f.project, func(w shell.Write) bool { return large[w.Path] }),
		})
	}
	return list
}

func (c *call) readFiles() []file {
	paths := slices.Clone(c.Reads)
	for _, pattern := range c.ReadGlobs {
		if strings.Count(filepath.Dir(pattern), "*") <= 1 { // more would mean walking a tree
			matches, _ := filepath.Glob(pattern)
			paths = append(paths, matches...)
		}
	}
	return c.work.nearest(paths[:min(len(paths), maxFiles)])
}
