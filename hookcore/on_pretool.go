package hookcore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/session"
	"stet/internal/shell"
)

// maxFiles is how many of a call's files bring their rules and notes. All are gated.
const maxFiles = 200

// onPreTool gates the paths that a call would write, keeps from the agent what
// is a person's to do, and sends the rules and notes of every file that it touches.
func (t *turn) onPreTool() {
	t.readCommand()
	for _, w := range t.does.Writes {
		t.written = append(t.written, t.targets(w)...)
	}
	if slices.ContainsFunc(t.written, t.gate) || t.guard(t.written) {
		return
	}
	t.progress.gated.Store(true)
	if t.guessed && t.home() != nil {
		t.deny = true
		t.message.add("stet: nothing was written: there is no file " + plain.Clip(plain.Line(t.does.Writes[0].Path), 200) + ". Repeat the call with the file's absolute path.")
		return
	}

	var edited []string
	for _, w := range t.does.Writes {
		// A program's output, such as a log, is not a revision.
		if w.Text != nil || w.Kind == shell.Rework || w.Kind != shell.MakeDir && w.Kind != shell.Remove && w.Program != "" && w.Program != "tee" {
			edited = append(edited, w.Path)
		}
	}
	writes, reads := t.touched()
	t.deliver(writes, reads)
	if t.deny {
		t.sendVerdicts(writes[0].project) // no PostToolUse follows a denial
		return
	}
	if t.command != "" { // afterwards, the directory that it started in is not known
		t.logWrites(t.nearest(edited[:min(len(edited), maxFiles)]))
	}
	t.watch()
	if t.ownTool != "" && t.callID != "" {
		if p := t.home(); p != nil && p.Root() != t.launchDir {
			t.onCommit = append(t.onCommit, func() { _ = session.LeaveCaller(p.StateDir(), t.callID, p.Root()) })
		}
	}
}

// touched returns the files that the call writes and reads.
func (t *turn) touched() (writes, reads []file) {
	var written, read []string
	for _, w := range t.does.Writes {
		if w.Kind != shell.MakeDir {
			written = append(written, w.Path)
		}
	}
	read = append(read, t.does.Reads...)
	for _, pattern := range t.does.ReadGlobs {
		read = append(read, expand(pattern)...)
	}
	return t.nearest(written[:min(len(written), maxFiles)]), t.nearest(read[:min(len(read), maxFiles)])
}

// deliver sends the rules of the files, holding a write that lacks one, then their notes.
func (t *turn) deliver(writes, reads []file) {
	all := slices.Concat(writes, reads)
	if len(all) > 0 && len(all) <= filesWithNotes {
		all[0].ahead = readAhead(all[0])
	}
	for _, f := range merged(writes) {
		t.sendFileRules(f, true)
	}
	if !t.heard() {
		return
	}
	for _, f := range merged(reads) {
		t.sendFileRules(f, false)
	}
	t.sendAllNotes(all)
}

// readCommand works out what a shell call does.
func (t *turn) readCommand() {
	if t.command == "" {
		return
	}
	home, _ := os.UserHomeDir()
	background := t.does.Background
	env := shell.Env{Dir: t.cwd, Home: home, IsDir: safefile.IsDir}
	if strings.Contains(t.command, "git") {
		env.Root = safefile.CheckoutTop(t.cwd)
	}
	t.does = shell.Read(t.command, env)
	t.does.Background = t.does.Background || background
}

// expand lists a pattern's files, if that takes only a few directories.
func expand(pattern string) []string {
	if strings.Count(filepath.Dir(pattern), "*") > 1 {
		return nil
	}
	files, _ := filepath.Glob(pattern)
	return files
}
