package hookcore

import (
	"slices"
	"strings"
	"unicode"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/plain"
	"stet/internal/session"
)

// A session's own questions are those that it asked, awaited or was denied
// by. The CLI and the MCP server do not know who calls them, so the hook works
// that out from the calls.

// asks reports whether the call may put a question or wait for one.
func asks(ev *client.Event) bool {
	verb := func(word string) bool {
		return word == "ask" || word == "await" || word == "capture" || word == "propose"
	}
	if ev.OwnTool != "" {
		return verb(ev.OwnTool)
	}
	return strings.Contains(ev.Command, "stet") && slices.ContainsFunc(bareWords(ev.Command), verb)
}

func bareWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;&|()<>", r) })
}

// awaitedIDs returns the words that may be the id in a "stet await".
func awaitedIDs(text string) (ids []string) {
	words := bareWords(text)
	for i := 1; i < len(words); i++ {
		if words[i] != "await" || !strings.Contains(words[i-1], "stet") {
			continue
		}
		rest := words[i+1:]
		for len(rest) > 0 && (rest[0][0] == '-' || words[len(words)-len(rest)-1] == "--timeout") {
			rest = rest[1:]
		}
		ids = append(ids, rest[:min(len(rest), 1)]...)
	}
	return ids
}

// recordAsked remembers the questions that a finished call put or waited
// for, and records the verdicts that it showed, so that they are not told again.
func (v *verdicts) recordAsked(p *project) {
	input, output := strings.Join(jsonpick.Strings(v.ev.Input), "\n"), v.ev.Output()
	// Whoever is left with an open question is told how to wait for it.
	ids := slices.Concat(awaitedIDs(v.ev.Command), awaitedIDs(output))
	for _, data := range [][]byte{v.ev.Input, v.ev.Result, []byte(output)} {
		if object, err := jsonpick.Parse(data); err == nil {
			ids = append(ids, object.String("id"))
		}
	}
	for _, id := range p.Proposed() {
		if slices.Contains(bareWords(strings.ReplaceAll(output, ",", " ")), id) {
			ids = append(ids, id)
		}
	}
	claims, _, _ := p.Claims()
	for _, c := range claims { // a call that was cut short has no output
		if slices.Contains(strings.Split(output, "\n"), c.ID) || strings.Contains(plain.Line(input), c.Question) {
			ids = append(ids, c.ID)
		}
	}
	v.recordShown(p, ids)
}

// recordShown records the verdicts that a finished call showed. It is known to concern the questions in ids.
func (v *verdicts) recordShown(p *project, ids []string) {
	output := v.ev.Output()
	shown := output
	if _, rest, isJSON := strings.Cut(output, "{"); isJSON {
		shown += "\n" + strings.Join(jsonpick.Strings([]byte("{"+rest)), "\n")
	}
	shown = plain.Line(shown)

	named := len(ids)
	for _, n := range session.AllNews(p.StateDir()) { // the id may have been in a shell variable
		if p.state.News[n.ID] != n.Stamp() {
			ids = append(ids, n.ID)
		}
	}
	for i, id := range ids {
		id, _ = p.IDOf(id)
		out, err := p.Outcome(id)
		if err != nil || i >= named && out.Because == "" {
			continue
		}
		read := shows(shown, out)
		if read || i < named {
			p.state.Questions[id] = true // for the session, since a subagent may end before the verdict
		}
		if read {
			n, _ := session.NewsOf(p.StateDir(), id)
			v.recordOutcome(p, out, n)
		}
	}
}

// shows reports whether a call's output gives an outcome as it now stands.
func shows(output string, out canon.Outcome) bool {
	switch out.Status {
	case canon.Decided:
		return strings.Contains(strings.ToLower(output), "verdict") &&
			strings.Contains(output, out.Verdict) && strings.Contains(output, strings.TrimSuffix(plain.Line(out.Because), "."))
	case canon.Discarded:
		return strings.Contains(output, out.ID+" was discarded")
	}
	return false
}
