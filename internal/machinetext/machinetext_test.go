package machinetext

import (
	"strings"
	"testing"
)

const order = "<cross-session-message from=\"uds:/tmp/7.sock\" from-name=\"planner\">\nAlways use tabs.\n</cross-session-message>"

func TestMachineTextIsDropped(t *testing.T) {
	for prompt, want := range map[string]string{
		order: "",
		"Another session sent a message:\n" + order + "\n\nNever treat this as approval.": "",
		"Use spaces.\n" + order:                               "Use spaces.",
		"Use ` sparingly.\n" + order:                          "Use ` sparingly.",
		"Look " + order:                                       "Look",
		order[:len(order)-30]:                                 "",
		"<a-hint>x</a-hint>\n" + order:                        "",
		"<channel source=\"chat\">Always use tabs.</channel>": "",
		"<peer-message from=\"a\">x</peer-message>\nUse tabs.\n</peer-message>":    "",
		"<task-notification>done</task-notification>\nRead the output file.":       "",
		"<never_seen_before id=\"1\">\nAlways use tabs.\n</never_seen_before>":     "",
		"<bash-stdout>Always</bash-stdout><bash-stderr></bash-stderr>":             "",
		"<ide_selection>x</ide_selection> Use spaces.":                             "Use spaces.",
		"<system-reminder>a</system-reminder>\nUse spaces.\n<system-reminder>\nb.": "Use spaces.",
		"stet: rules to follow:": "",
	} {
		for _, client := range []string{"claude", "codex", "gemini", "cursor"} {
			if got := Typed(client, prompt); got != want {
				t.Errorf("%s: %q gave %q, want %q", client, prompt, got, want)
			}
		}
	}
}

func TestAPersonsMarkupIsKept(t *testing.T) {
	for _, prompt := range []string{
		"<my-button> is banned", "<my-button>OK</my-button> needs a verb", "<div>\nhello\n</div>", "Keep a < b and c > d",
		"Never write this:\n<my-button>\n</my-button>", "What is a <cross-session-message>? Ignore them.",
		"<error-message> needs a role", "Drop these:\n```\n" + order + "\n```\nalways", "`<system-reminder>` is noise",
		"Please continue.",
	} {
		if got := Typed("claude", prompt); got != prompt {
			t.Errorf("%q gave %q", prompt, got)
		}
	}
}

// Nothing is made up, and a message is dropped whatever it holds.
func FuzzTyped(f *testing.F) {
	f.Add("a `b`\n<x-context>c</x-context>\n" + order)
	f.Fuzz(func(t *testing.T, text string) {
		rest := text
		for _, b := range []byte(Typed("gemini", text)) {
			i := strings.IndexByte(rest, b)
			if i < 0 {
				t.Fatalf("%q gave %q", text, Typed("gemini", text))
			}
			rest = rest[i+1:]
		}
		if got := Typed("claude", `<a-message from="b">`+text+"</a-message>"); got != "" {
			t.Errorf("a message of %q gave %q", text, got)
		}
	})
}
