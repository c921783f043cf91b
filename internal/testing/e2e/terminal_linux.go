package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// A Terminal is a client's interactive screen, on a pseudo-terminal. The
// model answers only while the test is in one of its methods.
type Terminal struct {
	Session

	answer    func(*Session, modelRequest) apiReply
	repo      *Repo
	client    *exec.Cmd
	keyboard  *os.File
	exchanges <-chan exchange
	answered  int

	mu     sync.Mutex
	output []byte // since the last thing typed
}

// Open starts the client in r as a person would, and waits for its prompt.
// The script's Steps, Subagents and Args are used.
func (c Claude) Open(r *Repo) *Terminal {
	t := r.t
	t.Helper()
	cmd, exchanges := c.command(r, nil)
	// What a person would have answered at the first launch.
	check(t, os.WriteFile(filepath.Join(r.Home, ".claude.json"), []byte(encode(object{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses":  object{"approved": []string{"dummy"}},
		"projects":               object{r.Root: object{"hasTrustDialogAccepted": true}},
	})), 0o600))

	answer := func(s *Session, req modelRequest) apiReply { return c.answer(s, req.(*apiRequest)) }
	return onTerminal(r, cmd, exchanges, answer, "accept edits on")
}

// Open is [Claude.Open] for Codex.
func (c Codex) Open(r *Repo) *Terminal {
	r.t.Helper()
	program, exchanges := c.prepare(r)
	args := append([]string{"--no-daemon"}, c.Args...) // a daemon would outlive the test
	return onTerminal(r, r.Command(program, args...), exchanges, inOrder(c.Steps), "for shortcuts")
}

// Open is [Claude.Open] for Gemini CLI.
func (g Gemini) Open(r *Repo) *Terminal {
	r.t.Helper()
	command, exchanges := g.prepare(r, func() {})
	return onTerminal(r, command(), exchanges, inOrder(g.Steps), "Type your message")
}

// Open is [Claude.Open] for Copilot CLI.
func (c Copilot) Open(r *Repo) *Terminal {
	r.t.Helper()
	command, exchanges := c.prepare(r)
	return onTerminal(r, command(), exchanges, inOrder(c.Steps), "? help")
}

func inOrder(steps []Step) func(*Session, modelRequest) apiReply {
	return func(s *Session, req modelRequest) apiReply {
		sent := req.summarize()
		if codex, ok := req.(*responsesRequest); len(sent.Tools) == 0 || ok && codex.Text.Format != nil { // the client's own chores
			return apiReply{text: "Done."}
		}
		s.Main = append(s.Main, sent)
		return replyAt(steps, len(s.Main)-1)
	}
}

// onTerminal starts a client, and waits until it draws ready.
func onTerminal(r *Repo, cmd *exec.Cmd, exchanges <-chan exchange, answer func(*Session, modelRequest) apiReply, ready string) *Terminal {
	t := r.t
	t.Helper()
	keyboard, screen := openTerminal(t)
	term := &Terminal{answer: answer, repo: r, client: cmd, keyboard: keyboard, exchanges: exchanges}
	term.Subagents = map[string]Conversation{}
	defer screen.Close()

	cmd.Env = append(cmd.Env, "TERM=xterm")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = screen, screen, screen
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(t, cmd.Start())
	t.Cleanup(term.Kill)
	go term.record()
	term.See(ready)
	return term
}

// openTerminal returns the person's end of a new pseudo-terminal, and the program's.
func openTerminal(t testing.TB) (keyboard, screen *os.File) {
	t.Helper()
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	check(t, err)
	keyboard = os.NewFile(uintptr(fd), "terminal")
	t.Cleanup(func() { _ = keyboard.Close() })
	n, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	check(t, err)
	check(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 60, Col: 200}))
	screen, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", n), os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	return keyboard, screen
}

func (term *Terminal) record() {
	for buf := make([]byte, 1<<16); ; {
		n, err := term.keyboard.Read(buf)
		if err != nil {
			return
		}
		if bytes.Contains(buf[:n], []byte("\x1b[6n")) { // where is the cursor?
			_, _ = term.keyboard.WriteString("\x1b[1;1R")
		}
		term.mu.Lock()
		term.output = append(term.output, buf[:n]...)
		term.mu.Unlock()
	}
}

var escapes = regexp.MustCompile(`\x1b(\[[^@-~]*[@-~]|\][^\a\x1b]*(\a|\x1b\\))`)

// shown returns the words drawn since the last thing typed.
func (term *Terminal) shown() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return strings.Join(strings.Fields(escapes.ReplaceAllString(string(term.output), " ")), " ")
}

// Type enters a line.
func (term *Terminal) Type(line string) {
	term.repo.t.Helper()
	for _, keys := range []string{line, "\r"} { // together, they would be taken for a paste
		term.mu.Lock()
		term.output = nil
		term.mu.Unlock()
		_, err := term.keyboard.WriteString(keys)
		check(term.repo.t, err)
		if keys == line {
			term.Until("the line is drawn", func() bool { return term.shown() != "" })
			time.Sleep(300 * time.Millisecond)
		}
	}
}

// Press sends keys to a dialog, one by one.
func (term *Terminal) Press(keys ...string) {
	term.repo.t.Helper()
	for _, key := range keys {
		time.Sleep(500 * time.Millisecond) // together, they would be taken for a paste
		term.mu.Lock()
		term.output = nil
		term.mu.Unlock()
		_, err := term.keyboard.WriteString(key)
		check(term.repo.t, err)
		term.Until("the key is taken", func() bool { return term.shown() != "" })
	}
}

// See waits for text to be drawn.
func (term *Terminal) See(text string) {
	term.repo.t.Helper()
	polls := 0
	term.Until(text, func() bool {
		polls++
		if polls%40 == 0 {
			term.resize(200 - uint16(polls/40%2))
		}
		return term.shows(text)
	})
}

// resize has the client draw everything again. Otherwise it leaves out each letter that was in its place already.
func (term *Terminal) resize(columns uint16) {
	raw, err := term.keyboard.SyscallConn()
	check(term.repo.t, err)
	check(term.repo.t, raw.Control(func(fd uintptr) {
		_ = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Row: 60, Col: columns})
	}))
}

func (term *Terminal) shows(text string) bool {
	return strings.Contains(strings.ReplaceAll(term.shown(), " ", ""), strings.ReplaceAll(text, " ", ""))
}

// Until plays the model until done reports true.
func (term *Terminal) Until(what string, done func() bool) {
	term.repo.t.Helper()
	for end := time.Now().Add(hangTimeout / 2); !done(); {
		select {
		case x := <-term.exchanges:
			reply := term.answer(&term.Session, x.request)
			reply.id = term.answered
			term.answered++
			x.reply <- reply
		case <-time.After(50 * time.Millisecond):
		}
		if time.Now().After(end) {
			term.repo.t.Fatalf("gave up waiting for: %s\n%s%s", what, term.Main, term.shown())
		}
	}
}

// Kill ends the client with no warning, as a crash would.
func (term *Terminal) Kill() {
	_ = term.client.Process.Kill()
	_ = term.client.Wait()
}
