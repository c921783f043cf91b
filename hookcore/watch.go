package hookcore

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/journal"
	"stet/internal/plain"
	"stet/internal/scope"
	"stet/internal/shell"
	"stet/internal/survey"
)

// A call whose writes cannot be foreseen is watched: the claimed files are
// surveyed before it and after it. Nothing is ever put back.

// The shares of the deadline by which each step must be done.
const (
	searchTime    = deadline * 6 / 10   // walking trees
	committedTime = deadline * 3 / 4    // asking git what HEAD has
	ignoredTime   = deadline * 85 / 100 // asking git what it ignores
)

const inBackground = "&" // in place of the agent whose call is watched

func (t *turn) callKey() string {
	if t.callID == "" {
		return journal.Digest(t.input)
	}
	return journal.Digest(t.callID)
}

// watch surveys the claimed files, and audits the checked ones, of each project that an opaque call works in.
func (t *turn) watch() {
	// A link that is made and then written through is not there to be resolved.
	links := slices.ContainsFunc(t.does.Writes, func(w shell.Write) bool { return w.Program == "ln" })
	if !t.does.Opaque && !links && !t.unforeseen {
		return
	}
	t.home()
	dirs := []string{t.cwd}
	for _, call := range t.does.Calls {
		dirs = append(dirs, call.Dir)
		for i, arg := range call.Args {
			if i > 0 && call.Dir != "" && slices.Contains([]string{"-C", "--cwd", "--dir", "--directory", "--prefix"}, call.Args[i-1]) {
				dirs = append(dirs, filepath.Clean(absolute(arg, call.Dir)))
			}
		}
	}
	for _, path := range slices.Concat(t.does.WriteGlobs, t.does.Reads[:min(len(t.does.Reads), 8)]) {
		dirs = append(dirs, filepath.Clean(path)) // what is above it is looked at too
	}
	for _, dir := range slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" }) {
		for _, s := range t.enclosing(dir) {
			t.open(s)
		}
	}
	for _, p := range t.projects {
		key, owner := t.callKey()+" "+p.Root(), "@"+t.agent
		if t.does.Background {
			owner = inBackground
		}
		claims := t.gating(p)
		if len(claims) > 0 && t.does.BadPatch {
			t.listClaims("stet: this patch was not checked, because its files could not be made out. It must leave alone the paths of", t.claims(p))
		}
		if t.does.BadPatch && t.command == "" {
			t.notify(p, "a patch was not checked before it ran, because its files could not be made out")
		}
		watched := len(claims) > 0 && t.keepWatch(p, key, claims, t.surveyed(p, claims))
		if t.startAudit(p, key) || watched {
			p.told.KeepForSession(keyWatch+key, owner)
		}
	}
}

func (t *turn) keepWatch(p *project, key string, claims []*claim, state survey.Survey) bool {
	var ids []string
	for _, c := range claims {
		ids = append(ids, c.ID)
	}
	if err := journal.LeaveWatch(p.StateDir(), t.session+key, append([]byte(strings.Join(ids, "/")+"\n"), state.Encode()...)); err != nil {
		t.notify(p, "changes that commands make to claimed files will not be noticed: "+err.Error())
		return false
	}
	return true
}

func (t *turn) surveyed(p *project, claims []*claim) survey.Survey {
	var scopes []*scope.Scope
	for _, c := range claims {
		scopes = append(scopes, c.scope)
	}
	state := survey.Take(p.Root(), scopes, t.began.Add(searchTime))
	const text = "the check of claimed files did not finish in time, so a change that a command makes to them may be missed"
	if !state.Complete && t.notify(p, text) && t.kind != stop {
		t.message.add("stet: " + text + ".")
	}
	return state
}

// reportEscapes ends the watches that are over, and tells of what they saw.
func (t *turn) reportEscapes() {
	for _, p := range t.everywhere() {
		watches := p.told.AllKept(keyWatch)
		for _, key := range slices.Sorted(maps.Keys(watches)) {
			call, root, _ := strings.Cut(key, " ")
			switch owner, mine := watches[key], "@"+t.agent; {
			case t.kind == postTool || t.kind == toolFailed:
				if call != t.callKey() {
					continue
				}
			case owner != mine && (owner != inBackground || t.kind == batchEnd):
				continue
			}
			runsOn := watches[key] == inBackground && t.tool != ""
			if !runsOn {
				p.told.KeepForSession(keyWatch+key, "")
			}
			if s, err := canon.Open(root); err == nil {
				t.endWatch(t.open(s), key, runsOn)
				t.endAudit(t.open(s), key, runsOn)
			}
		}
	}
}

// endWatch compares the claimed files with how they were. If the call runs on, so does the watch.
func (t *turn) endWatch(p *project, key string, runsOn bool) {
	data, ok := journal.TakeWatch(p.StateDir(), t.session+key)
	if !ok {
		return
	}
	ids, encoded, _ := strings.Cut(data, "\n")
	var claims []*claim // those that were open throughout
	for id := range strings.SplitSeq(ids, "/") {
		if i := slices.IndexFunc(t.gating(p), func(c *claim) bool { return c.ID == id }); i >= 0 {
			claims = append(claims, p.claims[i])
		} else if _, err := p.Status(id); err != nil {
			t.tellBoth(p, "question "+id+" was deleted while a command ran, and its paths are no longer protected", "Tell the person, and ask it again.")
		}
	}
	if len(claims) == 0 {
		return
	}
	now := t.surveyed(p, claims)
	if runsOn {
		t.keepWatch(p, key, claims, now)
	}
	changes := now.Since(survey.Decode(encoded), p.Root())
	for _, c := range claims {
		t.reportChanges(p, c, slices.DeleteFunc(slices.Clone(changes), func(change survey.Change) bool { return !c.scope.Match(change.Name) }))
	}
}

func (t *turn) reportChanges(p *project, c *claim, changes []survey.Change) {
	const named = 6
	changes = survey.WithoutIgnored(changes, p.Root(), c.scope.Bases(), time.Until(t.began.Add(ignoredTime)))
	var list []string
	var all strings.Builder
	for i, change := range changes {
		if all.WriteString(change.Name + change.What + change.State); i < named {
			list = append(list, plain.Clip(plain.Line(change.Name), 100)+" was "+change.What)
		}
	}
	// Two calls that overlap see the same change.
	key := keyEscaped + journal.Digest(c.ID+all.String())
	if len(changes) == 0 || p.told.Kept(key) != "" {
		return
	}
	p.told.KeepForSession(key, "1")
	if rest := len(changes) - named; rest > 0 {
		list[named-1] += ", with " + plain.Count(rest, "more file") + ","
	}
	t.tellBoth(p, strings.Join(list, ", ")+" while a command ran, although question "+c.ID+" claims that and is still open. Nothing was reverted",
		"Tell the person, and change no more there until the verdict.")
}

// tellBoth tells the person now, and the agent as soon as it can be told.
func (t *turn) tellBoth(p *project, text, advice string) {
	t.notices = append(t.notices, "stet: "+text+".")
	if line := "stet: " + text + ". " + advice; t.kind == stop {
		p.putOff(line)
	} else {
		t.message.add(plain.Clip(line, max(200, maxMessage-t.message.size)))
	}
}
