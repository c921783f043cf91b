package hookcore

import (
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/scope"
	"stet/internal/shell"
)

// What only a person may do, as it follows "would".
const (
	changeRules  = "change the rules"
	giveVerdict  = "give or take back a verdict"
	removeClaim  = "change an open question or its claim"
	openJudge    = "show the agent the judge's address, with which it could give verdicts"
	unwireClient = "take stet out of the client's settings"
)

// guard puts a call to the person if it does what is theirs to do, or denies it
// if nobody would be asked. It reports whether it denied.
func (t *turn) guard(targets []target) bool {
	for _, pattern := range t.does.WriteGlobs {
		if strings.Contains(pattern, ".stet") || isSettingsDir(filepath.Dir(pattern)) {
			paths, _ := filepath.Glob(pattern)
			for _, path := range paths[:min(len(paths), maxFiles)] {
				targets = append(targets, t.targets(shell.Write{Path: path, Kind: shell.Remove})...)
			}
		}
	}
	deed := t.deedOfCalls()
	for _, w := range targets {
		if deed == "" {
			deed = t.deedOfWrite(w)
		}
	}
	if deed == "" {
		return false
	}

	const instead = " An agent suggests a rule with stet_propose (or: stet propose TEXT --globs GLOB), and waits for a verdict with stet_await."
	if t.deny = !t.canAsk; t.deny {
		t.message.add("stet: this call was not run. It would " + deed + ", which only a person may do, and nobody can be asked here." +
			instead + " If the person wants it done, ask them to do it themselves.")
	} else {
		t.ask = "stet: this call would " + deed + ", which needs a person's yes." + instead
		t.askedTo = append(t.askedTo, deed)
	}
	return t.deny
}

func (t *turn) deedOfWrite(w target) string {
	keepsMeaning := slices.Contains([]string{"chmod", "chown", "touch", "prettier", "biome", "dprint", "markdownlint", "markdownlint-cli2", "dos2unix"}, w.Program)
	if w.Kind == shell.MakeDir || keepsMeaning || w.Program == "git" && t.callsGit("--ours", "--theirs", "worktree") {
		return ""
	}
	// Git carries these files along with any directory.
	takesTree := w.Kind == shell.Remove && w.Program != "git"
	lands := func(place string) bool {
		path, place := filepath.ToSlash(w.real), filepath.ToSlash(place)
		if w.project.IgnoresCase() {
			path, place = strings.ToLower(path), strings.ToLower(place)
		}
		return scope.Under(path, place) || takesTree && scope.Under(place, path)
	}
	p := w.project
	own := t.links.Resolve(p.Dir())
	switch rules := p.File(canon.Rule); {
	case lands(t.links.Resolve(rules)), lands(filepath.Join(own, filepath.Base(rules))), w.real == own && (w.Kind != shell.Rework || w.Program == "git"):
		return changeRules
	case lands(filepath.Join(t.links.Resolve(p.StateDir()), string(canon.Pending))):
		return removeClaim
	case lands(filepath.Join(t.links.Resolve(p.StateDir()), string(canon.Decided))):
		return giveVerdict
	case t.unwires(w, takesTree):
		return unwireClient
	}
	return ""
}
