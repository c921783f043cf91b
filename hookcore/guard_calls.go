package hookcore

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/client"
	"stet/internal/rulebook"
	"stet/internal/safefile"
	"stet/internal/session"
	"stet/internal/shell"
)

// actionOfCalls returns what a command's programs would do that only a person may, or "".
func (g *guard) actionOfCalls() string {
	for _, call := range g.call.Calls {
		action := actionOfCall(call)
		if action == "" && client.IsProgram(call.Program) && g.typesCommand() {
			action = changeRules
		}
		if action != "" && (hasAny(call.Args, "--user", "--user=true") || rulebook.HasPersonal() || action == unwireClient && len(client.UserWired()) > 0 || g.work.home() != nil || call.Dir != "" && g.work.storeAt(call.Dir) != nil) {
			return action
		}
		if g.deletesQueue(call) {
			return removeClaim
		}
	}
	return ""
}

// typesCommand reports whether the command holds one of the person's slash
// commands, which a client could get as an argument, from a pipe or from a heredoc.
func (g *guard) typesCommand() bool {
	texts := strings.FieldsFunc(g.call.ev.Command, func(r rune) bool { return strings.ContainsRune("\"'\n", r) })
	for _, call := range g.call.Calls {
		for i := range call.Args {
			texts = append(texts, strings.Join(call.Args[i:min(i+2, len(call.Args))], " "))
		}
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		name, rest := client.NextWord(text)
		_, _, hasVerb := client.Claude.CommandAfter(rest)
		return strings.HasPrefix(name, "/stet-") || strings.HasPrefix(name, "/stet:") || name == "/stet" && hasVerb
	})
}

// deletesQueue reports whether a call would delete open questions without naming their files.
func (g *guard) deletesQueue(call shell.Call) bool {
	has := func(args ...string) bool { return hasAny(call.Args, args...) }
	short := func(letters string) bool {
		return slices.ContainsFunc(call.Args, func(arg string) bool {
			return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, letters)
		})
	}
	var sweeps bool
	switch call.Program {
	case "git": // the queue is among the files that it ignores
		verb := slices.IndexFunc(call.Args, func(arg string) bool { return arg == "clean" || arg == "stash" })
		narrowed := verb >= 0 && slices.ContainsFunc(call.Args[verb+1:], func(arg string) bool {
			return has("clean") && !has("-e", "--exclude") && arg != "." && !strings.HasPrefix(arg, "-") && !strings.Contains(arg, ".stet")
		})
		spared := has("-e", "--exclude") && strings.Contains(strings.Join(call.Args, " "), ".stet")
		sweeps = !narrowed && !spared && (has("clean") && short("xX") && !short("n") && !has("--dry-run") || has("stash") && (short("a") || has("--all")))
		sweeps = sweeps && (has("stash") || safefile.IsDir(filepath.Join(call.Dir, ".stet")))
	case "rm", "mv", "unlink", "find", "Remove-Item", "Move-Item":
		computed := call.Program != "find" && strings.Contains(strings.Join(call.Args, ""), shell.Unknown)
		sweeps = g.call.Opaque && (computed || has("-delete")) && slices.ContainsFunc(g.call.Calls, func(c shell.Call) bool {
			return slices.ContainsFunc(c.Args, func(arg string) bool {
				return strings.Contains(arg, ".stet/pending") || c.Program == "find" && filepath.Base(arg) == ".stet" && arg == c.Args[0]
			})
		})
	}
	if !sweeps {
		return false
	}
	p := g.work.home()
	return p != nil && len(p.openQuestions()) > 0
}

// actionOfCall returns what one program would do that only a person may, or "".
func actionOfCall(call shell.Call) string {
	flags := call.Args
	if end := slices.Index(flags, "--"); end >= 0 {
		flags = flags[:end]
	}
	has := func(names ...string) bool { return hasAny(flags, names...) }
	switch {
	case call.Program == "stet", call.Program == "stet-hook":
	case client.IsProgram(call.Program):
		if has("mcp", "plugin") && has("remove", "uninstall", "disable") && has("stet") {
			return unwireClient
		}
		return ""
	default:
		return ""
	}

	name, args := "serve", call.Args
	if call.Program == "stet-hook" {
		name = "hook"
	} else if len(args) > 0 && !strings.HasPrefix(args[0], "--") {
		name, args = args[0], args[1:]
	}
	// Only there is it surely a flag, and not another flag's value.
	if i := slices.IndexFunc(args, func(arg string) bool { return slices.Contains([]string{"-h", "--help", "-v", "--version"}, arg) }); i >= 0 &&
		(i == 0 || len(flags) == len(call.Args) && !strings.HasPrefix(args[i-1], "-")) {
		return ""
	}
	switch {
	case name == "rule", name == "accept", strings.Contains(name, shell.Unknown),
		name == "import" && !has("--dry-run"), name == "method" && !has("--list"), name == "doctor" && has("--forget"), name == "lost-entries",
		name == "hook" && !has("events"): // given the event of a slash command
		return changeRules
	case name == "pack" && changesPacks(args):
		return changeRules
	case name == "decide", name == "reject", name == "undo":
		return giveVerdict
	case name == "status" && has(client.LineFlag): // as /stet does
		return showEvidence
	case name == "serve":
		return openJudge
	case client.Named(name) != nil && (has("remove", "--remove") ||
		slices.ContainsFunc(flags, func(arg string) bool { return strings.HasPrefix(arg, "--command") })):
		return unwireClient
	}
	return ""
}

// changesPacks reports whether "stet pack" with these arguments may do more than look.
func changesPacks(args []string) bool {
	words := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--json" })
	unsure := func(arg string) bool {
		return arg == "--" || strings.HasPrefix(arg, "--check=") || strings.Contains(arg, shell.Unknown)
	}
	checks := slices.Contains(words, "--check") && !slices.ContainsFunc(words, unsure)
	return len(words) > 0 && words[0] != "list" && !checks
}

// reportHiddenAction tells the person if the command that has just ended made a
// rule or a verdict from inside a script, where the guard could not see it.
func (g *guard) reportHiddenAction(p *project) {
	at, ok := session.LastFired(p.StateDir(), session.PersonalAction)
	if !ok || g.call.ev.Command == "" || time.Since(at) > g.call.ev.Took+time.Second || p.state.LastAction == at.String() {
		return
	}
	p.state.LastAction = at.String()
	g.call.readCommand()
	if g.call.Opaque && g.actionOfCalls() == "" {
		p.tellBoth("a script that the agent ran changed a rule or a verdict, and nobody was asked; review with: stet status; git diff .stet",
			"Only a person may do that, so tell them.")
	}
}
