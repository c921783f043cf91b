package doctor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/english"
	"stet/internal/importer"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/safefile"
	"stet/internal/said"
)

const kindChangedSource = "changed-source"

// checkSources finds the imported rules whose source now says something else.
func checkSources(_ context.Context, x *exam) {
	var names []string
	imported := map[string][]canon.Entry{}
	for _, e := range x.entries(canon.Rule) {
		if e.Source != "" && !x.twoVersions[e.ID] {
			if imported[e.Source] == nil {
				names = append(names, e.Source)
			}
			imported[e.Source] = append(imported[e.Source], e)
		}
	}
	for _, name := range names {
		file := &importer.File{Name: name}
		found, skipped := importer.Read(x.store.Root(), []string{name}, x.files().Index)
		if len(found) > 0 {
			file = found[0]
		} else if skipped[0].Failed && safefile.Exists(filepath.Join(x.store.Root(), name)) {
			x.skip("the rules from %s: %s", agenttext.Inert(name), skipped[0].Why)
			continue
		}
		for _, tie := range file.Follow(imported[name]) {
			x.checkPassage(tie, file)
		}
		x.checkSentences(slices.DeleteFunc(imported[name], func(e canon.Entry) bool { return e.Passage != "" }), file)
	}
}

// checkPassage reports a rule whose passage in the file is gone, reworded or rescoped.
func (x *exam) checkPassage(tie importer.Tie, file *importer.File) {
	e, source := tie.Rule, agenttext.Inert(file.Name)
	keep := command(canon.Rule, "edit", e) + " --untie"
	update := "stet import --yes " + x.argument(file.Name)
	switch {
	case tie.Unit < 0:
		x.add(Problem{Kind: kindChangedSource, ID: e.ID, Fix: command(canon.Rule, "remove", e)},
			"%s was imported from %s, which no longer has it; to keep it anyway: %s; if it is now in another file: stet import --yes", x.title(canon.Rule, e), source, keep)
	case tie.Reworded && tie.Edited:
		x.add(Problem{Kind: kindChangedSource, ID: e.ID, Fix: keep},
			"%s was edited here, and so was its source at %s:%d; the fix keeps yours, and a review in a terminal can take the file's: stet import",
			x.title(canon.Rule, e), source, file.Units[tie.Unit].Line)
	case tie.Reworded:
		u := file.Units[tie.Unit]
		x.add(Problem{Kind: kindChangedSource, ID: e.ID, Fix: update},
			"%s was imported from %s, where line %d now says %s", x.title(canon.Rule, e), source, u.Line, quote(u.Words(), 200))
	case tie.Rescoped:
		x.add(Problem{Kind: kindChangedSource, ID: e.ID, Fix: update},
			"%s was imported from %s, whose scope is now %s", x.title(canon.Rule, e), source, agenttext.Globs(file.Globs))
	}
}

// A sourceLine is a line of a file of instructions, without its bullet.
type sourceLine struct {
	Line int
	Text string
}

// checkSentences checks the rules that earlier releases imported as single
// sentences. A line that is simply gone is not reported: deleting it was how a
// project moved to stet.
func (x *exam) checkSentences(rules []canon.Entry, file *importer.File) {
	var whole strings.Builder
	var lines []sourceLine
	for _, u := range file.Units {
		whole.WriteString(u.Above + u.Text)
		for i, text := range strings.Split(u.Text, "\n") {
			if text = strings.TrimSpace(strings.TrimLeft(text, "-*+> \t")); text != "" {
				lines = append(lines, sourceLine{u.Line + i, text})
			}
		}
	}
	stated := said.Letters(whole.String())
	unstated := slices.DeleteFunc(slices.Clone(rules), func(e canon.Entry) bool { return stated.States(e.Text) })
	for _, e := range unstated {
		// A line that some rule came from is not new: it belongs to another rule, or to this one before an edit.
		fresh := slices.DeleteFunc(slices.Clone(lines), func(line sourceLine) bool {
			return slices.ContainsFunc(rules, func(other canon.Entry) bool {
				return other.ID == importer.SentenceID(line.Text, file.Globs) || rulebook.Says(other, line.Text)
			})
		})
		if i := slices.IndexFunc(lines, func(line sourceLine) bool { return english.Opposite(e.Text, line.Text) }); i >= 0 {
			x.reportChanged(e, lines[i])
		} else if line, ok := nearest(e.Text, fresh); ok && isClosest(e, unstated, line) {
			x.reportChanged(e, line)
		}
	}
}

// nearest returns the line that is most like text, if they share over half their words.
func nearest(text string, lines []sourceLine) (best sourceLine, ok bool) {
	most := 0.5
	for _, line := range lines {
		if overlap := english.Overlap(text, line.Text); overlap > most {
			best, most, ok = line, overlap, true
		}
	}
	return best, ok
}

// isClosest reports whether a line is more likely to have replaced e than any other rule that the file no longer states.
func isClosest(e canon.Entry, unstated []canon.Entry, line sourceLine) bool {
	overlap := english.Overlap(e.Text, line.Text)
	return !slices.ContainsFunc(unstated, func(other canon.Entry) bool { return english.Overlap(other.Text, line.Text) > overlap })
}

func (x *exam) reportChanged(e canon.Entry, line sourceLine) {
	fix := command(canon.Rule, "edit", e) + " -- " + plain.ShellWord(line.Text)
	if slices.ContainsFunc(x.entries(canon.Rule), func(other canon.Entry) bool { return rulebook.Says(other, line.Text) && x.within(e, other) }) {
		fix = command(canon.Rule, "remove", e) // the new line has been imported too
	}
	x.add(Problem{Kind: kindChangedSource, ID: e.ID, Fix: fix}, "%s was imported from %s, where line %d now says %s; the fix follows the file, so to keep the rule, change that line",
		x.title(canon.Rule, e), agenttext.Inert(e.Source), line.Line, quote(line.Text, 200))
}
