package doctor

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/english"
	"stet/internal/importer"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// checkSources finds an imported rule whose line now says something else. A
// line that is simply gone is how a project moves to stet.
func checkSources(ctx context.Context, x *exam) {
	var sources []string
	imported := map[string][]canon.Entry{}
	for _, e := range x.entries(canon.Rule) {
		if e.Source != "" && !x.twoEdits[e.ID] {
			if imported[e.Source] == nil {
				sources = append(sources, e.Source)
			}
			imported[e.Source] = append(imported[e.Source], e)
		}
	}
	for _, source := range sources {
		lines, _ := importer.Read(x.store.Root(), []string{source})
		stated := rulebook.Index{}
		for _, line := range lines {
			stated.Add(canon.Entry{Text: line.Text})
		}
		// A line that was there at the import is a neighbour, or the rule before it was reworded here.
		fresh := sync.OnceValue(func() []importer.Rule {
			plan, err := x.project.Import(ctx, []string{filepath.Join(x.store.Root(), source)}, true)
			if err != nil {
				x.skip("the rules from %s: %v", agenttext.Inert(source), err)
				return nil
			}
			return plan.Rules
		})
		left := slices.DeleteFunc(imported[source], func(e canon.Entry) bool {
			_, still := stated.Twin(e.Text, nil)
			return len(lines) == 0 || still
		})
		for _, e := range left {
			if i := slices.IndexFunc(lines, func(line importer.Rule) bool { return english.Opposite(e.Text, line.Text) }); i >= 0 {
				x.reportChanged(e, lines[i])
			} else if line, ok := nearest(e.Text, fresh()); ok && isClosest(e, left, line) {
				x.reportChanged(e, line)
			}
		}
	}
}

// nearest returns the line that is most like text, if they share over half their words.
func nearest(text string, lines []importer.Rule) (best importer.Rule, ok bool) {
	most := 0.5
	for _, line := range lines {
		if overlap := english.Overlap(text, line.Text); overlap > most {
			best, most, ok = line, overlap, true
		}
	}
	return best, ok
}

// isClosest reports whether a line is more likely to have replaced e than any other rule that left.
func isClosest(e canon.Entry, left []canon.Entry, line importer.Rule) bool {
	overlap := english.Overlap(e.Text, line.Text)
	return !slices.ContainsFunc(left, func(other canon.Entry) bool { return english.Overlap(other.Text, line.Text) > overlap })
}

func (x *exam) reportChanged(e canon.Entry, line importer.Rule) {
	fix := command(canon.Rule, "edit", e) + " -- " + plain.ShellWord(line.Text)
	if slices.ContainsFunc(x.entries(canon.Rule), func(other canon.Entry) bool { return rulebook.Says(other, line.Text) && x.within(e, other) }) {
		fix = command(canon.Rule, "remove", e) // the new line has been imported too
	}
	x.add(Problem{Kind: "changed-source", ID: e.ID, Fix: fix}, "%s was imported from %s, where line %d now says %s; the fix follows the file, so to keep the rule, change that line",
		x.title(canon.Rule, e), agenttext.Inert(e.Source), line.Line, quote(line.Text, 200))
}
