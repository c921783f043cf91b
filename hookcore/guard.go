package hookcore

import (
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/profile"
	"stet/internal/rulebook"
	"stet/internal/safefile"
	"stet/internal/scope"
	"stet/internal/shell"
)

// What only a person may do, as it follows "would".
const (
	changeRules    = "change the rules"
	changePersonal = "change the person's own rules or settings"
	giveVerdict    = "give or take back a verdict"
	removeClaim    = "change an open question or its claim"
	openJudge      = "show the agent the judge's address, with which it could give verdicts"
	showEvidence   = "show the agent the quotes behind proposals"
	unwireClient   = "take stet out of the client's settings"
)

// contentPreserving lists the programs that write a file without changing what it says.
var contentPreserving = []string{"chmod", "chown", "touch", "prettier", "biome", "dprint", "markdownlint", "markdownlint-cli2", "dos2unix"}

// A guard keeps from the agent what only a person may do.
type guard struct {
	call   *call
	work   *workspace
	out    *reply
	canAsk bool // the client would put a call to the person
}

// denies puts a call to the person if it does what is theirs to do, or denies it
// if nobody would be asked. It reports whether it denied.
func (g *guard) denies() bool {
	targets := slices.Clip(g.call.targets)
	for _, pattern := range g.call.WriteGlobs {
		if strings.Contains(pattern, ".stet") || len(client.FilesAt(filepath.Dir(pattern), true)) > 0 {
			paths, _ := filepath.Glob(pattern)
			for _, path := range paths[:min(len(paths), maxFiles)] {
				targets = append(targets, g.call.targetsOf(shell.Write{Path: path, Kind: shell.Remove})...)
			}
		}
	}
	action := g.actionOfCalls()
	if action == "" && slices.ContainsFunc(g.call.Writes, g.changesPersonal) {
		action = changePersonal
	}
	for _, w := range targets {
		if action == "" {
			action = g.actionOfWrite(w)
		}
	}
	if action == "" && slices.ContainsFunc(g.call.Writes, g.unwiresUser) {
		action = unwireClient
	}
	if action == "" {
		return false
	}

	const instead = " An agent suggests a rule with stet_propose (or: stet propose TEXT --globs GLOB), and waits for a verdict with stet_await."
	g.out.deny = !g.canAsk
	if g.out.deny {
		g.out.add("stet: this call was not run. It would " + action + ", which only a person may do, and nobody can be asked here." +
			instead + " If the person wants it done, ask them to do it themselves.")
	} else {
		g.out.ask = "stet: this call would " + action + ", which needs a person's yes." + instead
		g.out.askedTo = append(g.out.askedTo, action)
	}
	return g.out.deny
}

// changesPersonal reports a write to the person's configuration, which may be links into a repository of dotfiles.
func (g *guard) changesPersonal(w shell.Write) bool {
	dir := profile.ConfigDir()
	if dir == "" || w.Kind == shell.MakeDir {
		return false
	}
	path := filepath.Clean(w.Path)
	places := []string{dir}
	if safefile.Exists(dir) {
		resolve := g.work.links.Resolve
		path, places = resolve(path), []string{resolve(dir), resolve(rulebook.PersonalFile()), resolve(filepath.Join(dir, "config.toml"))}
	}
	return slices.ContainsFunc(places, func(place string) bool {
		path, place := filepath.ToSlash(path), filepath.ToSlash(place)
		return scope.Under(path, place) || w.Kind == shell.Remove && w.Program != "git" && scope.Under(place, path) && safefile.Exists(place)
	})
}

// actionOfWrite returns what a write would do that only a person may, or "".
func (g *guard) actionOfWrite(w target) string {
	if w.Kind == shell.MakeDir || slices.Contains(contentPreserving, w.Program) || w.Program == "git" && g.call.callsGit("--ours", "--theirs", "worktree") {
		return ""
	}
	// Git carries these files along with any directory.
	removesTree := w.Kind == shell.Remove && w.Program != "git"
	lands := func(place string) bool {
		path, place := filepath.ToSlash(w.real), filepath.ToSlash(place)
		if w.project.IgnoresCase() {
			path, place = strings.ToLower(path), strings.ToLower(place)
		}
		return scope.Under(path, place) || removesTree && scope.Under(place, path)
	}
	p := w.project
	own := g.work.links.Resolve(p.Dir())
	switch rules := p.File(canon.Rule); {
	case lands(g.work.links.Resolve(rules)), lands(filepath.Join(own, filepath.Base(rules))), w.real == own && (w.Kind != shell.Rewrite || w.Program == "git"):
		return changeRules
	case lands(g.work.links.Resolve(rulebook.PacksDir(p.Store))), lands(g.work.links.Resolve(rulebook.OffDir(p.Store))),
		rulebook.PersonalOffDir() != "" && lands(g.work.links.Resolve(rulebook.PersonalOffDir())):
		return changeRules
	case lands(filepath.Join(g.work.links.Resolve(p.StateDir()), string(canon.Pending))):
		return removeClaim
	case lands(filepath.Join(g.work.links.Resolve(p.StateDir()), string(canon.Decided))):
		return giveVerdict
	case lands(client.WiredDir(g.work.links.Resolve(filepath.Dir(p.Dir())))), g.unwires(w, removesTree):
		return unwireClient
	}
	return ""
}
