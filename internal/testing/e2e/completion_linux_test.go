package e2e

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// Each shell loads the script as the help says, and is then typed at.
func TestCompletionInRealShells(t *testing.T) {
	shells := []struct{ name, startup, text string }{
		{"bash", ".bashrc", `eval "$(stet completion bash)"; PS1='ready> '`},
		{"zsh", ".zshrc", `autoload -U compinit; compinit -u; bindkey -e; eval "$(stet completion zsh)"; PS1='ready> '`},
		{"fish", ".config/fish/config.fish", `stet completion fish | source; function fish_prompt; echo 'ready> '; end`},
	}
	typed := map[string]string{
		"stet deci\twh\t":            "stet decide which-font",
		"stet rule remove \t":        "stet rule remove 1",
		"stet rules --ta\tc\t":       "stet rules --tag copy",
		"stet check --format=sa\t":   "stet check --format=sarif",
		"stet why billing/t\t":       "stet why billing/tax.go",
		"stet ask 'Which one?' bi\t": "stet ask Which one? bi",
	}
	for _, shell := range shells {
		t.Run(shell.name, func(t *testing.T) {
			if _, err := exec.LookPath(shell.name); err != nil && os.Getenv("CI") == "" {
				t.Skip(err)
			}
			r := NewRepo(t, map[string]string{"billing/tax.go": ""})
			r.Stet("ask", "Which font?", "serif", "sans")
			r.Stet("rule", "Buttons start with a verb: Save, Send", "--tag", "copy")
			r.WriteHome(shell.startup, shell.text+"\n")
			r.WriteHome(".local/share/fish/generated_completions/none", "") // or fish reads every manual page
			for keys, want := range typed {
				// Ctrl-A and Ctrl-E turn the completed line into an echo of itself.
				screen := typeAt(t, r.Command(shell.name, "-i"), keys+"\x01echo \x05 >line; exit\r")
				if got := r.Read("line"); got != want+"\n" {
					t.Errorf("%q gave %q, want %q\n%q", keys, got, want, screen)
				}
			}
		})
	}
}

// typeAt sends keys at the shell's first prompt, and returns what it drew until it exited.
func typeAt(t *testing.T, shell *exec.Cmd, keys string) []byte {
	t.Helper()
	keyboard, screen := openTerminal(t)
	shell.Env = append(shell.Env, "TERM=xterm")
	shell.Stdin, shell.Stdout, shell.Stderr = screen, screen, screen
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(t, shell.Start())
	check(t, screen.Close())
	check(t, keyboard.SetDeadline(time.Now().Add(hangTimeout)))
	var drawn []byte
	for buf := make([]byte, 4096); !bytes.Contains(drawn, []byte("ready>")); {
		n, err := keyboard.Read(buf)
		if err != nil {
			t.Fatalf("no prompt: %v\n%q", err, drawn)
		}
		drawn = append(drawn, buf[:n]...)
		if bytes.Contains(buf[:n], []byte("\x1b[0c")) {
			_, _ = keyboard.WriteString("\x1b[?1;0c") // fish 4 waits to hear what terminal this is
		}
	}
	_, err := keyboard.WriteString(keys)
	check(t, err)
	rest, err := io.ReadAll(keyboard)
	if os.IsTimeout(err) {
		t.Fatalf("the shell did not exit\n%q", rest)
	}
	check(t, shell.Wait())
	return append(drawn, rest...)
}
