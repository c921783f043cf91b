package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"

	"stet/internal/client"
	"stet/internal/notify"
	"stet/internal/ops"
	"stet/internal/plain"
)

// A console is a command's three streams. Its methods pass every string and
// error through package plain, so nobody's text can drive the terminal.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	colour         bool
	typing         client.Typing // how the person gave this command
	writeErr       error         // the first failure to write a result
}

func newConsole(stdin io.Reader, stdout, stderr io.Writer) *console {
	// Of the Windows consoles, only Windows Terminal reads colour codes unasked.
	capable := os.Getenv("TERM") != "dumb" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "")
	return &console{stdin: stdin, stdout: stdout, stderr: stderr,
		colour: capable && os.Getenv("NO_COLOR") == "" && isTerminal(stdout)}
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// project opens the project around the working directory, with its warnings on stderr.
func (c *console) project() (*ops.Project, error) {
	return c.projectAt(".")
}

func (c *console) projectAt(dir string) (*ops.Project, error) {
	p, err := ops.Open(dir, func(warning string) { c.warnf("%s", warning) })
	if err == nil {
		p.NotifyQuestion, p.ForAgent, p.Client = notify.Person, client.InAgentShell(), client.ShellOwner()
	}
	return p, err
}

// printf writes a result.
func (c *console) printf(format string, args ...any) { c.write(sprintf(format, args)) }

// warnf writes one line to stderr.
func (c *console) warnf(format string, args ...any) {
	c.writeStderr("stet: " + sprintf(format, args) + "\n")
}

// writeStderr ignores a failure, since there is nowhere left to report it.
func (c *console) writeStderr(s string) { _, _ = io.WriteString(c.stderr, s) }

// hintf writes the next step to stderr. In a client's chat, it names the slash command instead.
func (c *console) hintf(format string, args ...any) {
	hint := sprintf(format, args)
	if c.typing != client.InShell {
		hint = strings.NewReplacer(": stet status", ": "+c.typing.Queue(), ": stet undo", ": "+c.typing.Command("undo")).Replace(hint)
	}
	c.warnf("hint: %s", hint)
}

// printJSON writes a result as indented JSON.
func (c *console) printJSON(v any) error {
	var encoded bytes.Buffer
	enc := json.NewEncoder(&encoded)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		return err
	}
	var safe strings.Builder
	for _, r := range encoded.String() {
		if plain.IsControl(r) { // JSON lets those above ASCII through
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	c.write(strings.ReplaceAll(safe.String(), "</", `<\/`)) // the same JSON, with no tag that ends a client's wrapper
	return nil
}

func (c *console) write(s string) {
	if _, err := io.WriteString(c.stdout, s); err != nil && c.writeErr == nil {
		c.writeErr = err
	}
}

// sprintf is fmt.Sprintf, with the control codes in its arguments replaced.
func sprintf(format string, args []any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			safe[i] = plain.Text(arg)
		case error:
			safe[i] = plain.Text(arg.Error())
		case fmt.Stringer:
			safe[i] = plain.Text(arg.String())
		default:
			safe[i] = arg
		}
	}
	return fmt.Sprintf(format, safe...)
}

// styled is text for printf that is already safe, and may hold colour codes.
type styled string

// A style is an ANSI graphics code.
type style string

const (
	bold  style = "1"
	faint style = "2"
	red   style = "31"
	green style = "32"
)

// paint styles text if stdout is a terminal.
func (c *console) paint(s style, text string) styled {
	text = plain.Text(text)
	if !c.colour {
		return styled(text)
	}
	return styled("\x1b[" + string(s) + "m" + text + "\x1b[0m")
}
