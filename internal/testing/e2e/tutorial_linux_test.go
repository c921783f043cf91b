package e2e

import (
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// TestTutorial does what docs/tutorial.md says, in order: each console block in
// bash, and each chat block in a new session of Claude Code.
func TestTutorial(t *testing.T) {
	t.Parallel()
	r := newPlace(t)
	r.WriteHome(".gitconfig", "[user]\nname = you\nemail = you@example.com\n")
	blocks := codeBlock.FindAllStringSubmatch(projectFile(t, "docs/tutorial.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the tutorial has no code blocks")
	}
	for _, block := range blocks {
		switch language, text := block[1], block[2]; language {
		case "console":
			for _, e := range parseExamples(text, false) {
				e.follow(t, r)
			}
		case "chat":
			followChat(t, r, text)
		default:
			t.Fatalf("nothing runs this block:\n%s", block[0])
		}
	}
}

func TestReadmeShowsTheRealLoop(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, map[string]string{"web/cart.html": "<button>OK</button>\n"})
	r.Stet("claude")
	for _, block := range codeBlock.FindAllStringSubmatch(projectFile(t, "README.md"), -1) {
		if block[1] == "chat" {
			followChat(t, r, block[2])
		}
	}
	if rules := r.Stet("rules"); !strings.HasPrefix(rules, "1. ") {
		t.Errorf("the README's chats made no rule: %s", rules)
	}
}

// follow runs the example and compares its output, in which a line "..." stands
// for any lines. Later commands start in the folder that this one ends in.
func (e example) follow(t *testing.T, r *Repo) {
	t.Helper()
	got := r.output("bash", []string{"-ec", e.command + "\npwd >~/folder"})
	r.Root = strings.TrimSpace(r.home().Read("folder"))
	want := strings.ReplaceAll(regexp.QuoteMeta(e.output), "\\.\\.\\.\n", "(?s:.*)")
	if !regexp.MustCompile("^" + want + "$").MatchString(got) {
		t.Fatalf("$ %s\nprinted:\n%s\nthe tutorial shows:\n%s", e.command, got, e.output)
	}
}

// followChat plays a chat block, which has these kinds of line:
//
//	> text        the person types it
//	[Enter] ...   the person presses those keys
//	● Tool(args)  the model calls it
//	⎿ text        the model is sent it after that call, and the lines up to a blank one
//	other text    the screen shows it
func followChat(t *testing.T, r *Repo, chat string) {
	t.Helper()
	var steps []Step
	for _, call := range regexp.MustCompile(`(?m)^● (\w+)\((.*)\)$`).FindAllStringSubmatch(chat, -1) {
		steps = append(steps, Do(chatCall(t, r, call[1], call[2])))
	}
	term := Claude{Steps: steps}.Open(r)
	defer term.Kill()

	calls, toModel := 0, false
	for line := range strings.Lines(chat) {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
			toModel = false
		case strings.HasPrefix(line, "> "):
			term.Type(strings.TrimPrefix(line, "> "))
		case strings.HasPrefix(line, "[Enter]"):
			for range strings.Count(line, "[Enter]") {
				term.Press("\r")
			}
		case strings.HasPrefix(line, "● "):
			calls++
		case toModel || strings.HasPrefix(line, "⎿ "):
			toModel = true
			sent := strings.TrimPrefix(line, "⎿ ")
			term.Until("the call's result", func() bool { return len(term.Main) > calls })
			if before, after := term.Main[calls-1].Text, term.Main[calls].Text; strings.Count(after, sent) <= strings.Count(before, sent) {
				t.Fatalf("call %d did not bring %q; it brought:\n%s", calls, sent, strings.TrimPrefix(after, before))
			}
		default:
			term.See(line)
		}
	}
	term.Until("the turn's end", func() bool { return len(term.Main) > calls })
}

func chatCall(t *testing.T, r *Repo, tool, args string) Call {
	t.Helper()
	switch tool {
	case "Read":
		return Read(r.Path(args))
	case "Bash":
		return Call{tool, object{"command": args}}
	}
	var input object
	check(t, yaml.Unmarshal([]byte("{"+args+"}"), &input))
	return MCP(tool, input)
}
