package e2e

import (
	"bufio"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// A desktop is a repository whose person has a desktop. Its browser and notifier only log.
type desktop struct {
	*Repo
	t   *testing.T
	env []string
}

func newDesktop(t *testing.T) *desktop {
	t.Helper()
	r := NewRepo(t, map[string]string{"a.txt": "a\n"})
	fakes := filepath.Join(r.Home, "bin")
	check(t, os.Mkdir(fakes, 0o777))
	check(t, os.WriteFile(filepath.Join(r.Home, "log.sh"), []byte("#!/bin/sh\nprintf '%s\\n' \"${0##*/} $*\" >>\"$HOME/desktop.log\"\n"), 0o777))
	for _, name := range []string{"xdg-open", "notify-send"} {
		check(t, os.Symlink("../log.sh", filepath.Join(fakes, name)))
	}
	r.Stet("init")
	// Deleting the repository, as the test's end does, also ends its judge.
	return &desktop{r, t, []string{"STET_NO_OPEN=", "STET_JUDGE_IDLE=20s", "DISPLAY=:99", "PATH=" + fakes + ":" + os.Getenv("PATH")}}
}

func (d *desktop) command(program string, args ...string) *exec.Cmd {
	cmd := d.Command(program, args...)
	cmd.Env = append(cmd.Env, d.env...)
	return cmd
}

// stet returns only once nothing holds the command's pipes.
func (d *desktop) stet(args ...string) string {
	out, err := d.command(Binary("stet"), args...).CombinedOutput()
	if err != nil {
		d.t.Errorf("stet %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func (d *desktop) logged(program string) (calls []string) {
	log, _ := os.ReadFile(filepath.Join(d.Home, "desktop.log"))
	for line := range strings.Lines(string(log)) {
		if args, ok := strings.CutPrefix(strings.TrimSpace(line), program+" "); ok {
			calls = append(calls, args)
		}
	}
	return calls
}

func respondsOK(address string) bool {
	reply, err := http.Get(address)
	return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("still waiting until " + what)
		}
	}
}

// secretOf returns the longest word in an address, which is its token.
func secretOf(address string) (token string) {
	for word := range strings.FieldsFuncSeq(address, func(r rune) bool { return strings.ContainsRune(":/?#=&", r) }) {
		if len(word) > len(token) {
			token = word
		}
	}
	return token
}

func TestAsksStartOneJudgeAndReachThePersonOnceEach(t *testing.T) {
	d := newDesktop(t)
	var asks sync.WaitGroup
	replies := make([]string, 5)
	for i := range replies {
		asks.Go(func() { replies[i] = d.stet("ask", "Which <b> in "+strconv.Itoa(i), "one", "two") })
	}
	asks.Wait()
	d.stet("ask", "Which <b> in 0", "one", "two")
	opened, notified := d.logged("xdg-open"), d.logged("notify-send")
	if len(opened) != 1 || len(notified) != 4 || !strings.Contains(notified[0], "Which &lt;b&gt; in") || !respondsOK(opened[0]) {
		t.Fatalf("opened %q, notified %q", opened, notified)
	}

	token := secretOf(opened[0])
	if told := strings.Join(append(replies, notified...), ""); len(token) < 20 || strings.Contains(told, token) {
		t.Errorf("the token %q is in %q", token, told)
	}
	check(t, filepath.WalkDir(d.Root, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), token) {
			t.Errorf("the token is in %s", path)
		}
		return err
	}))

	if out := d.stet(); !strings.Contains(out, opened[0]) || len(d.logged("xdg-open")) != 2 {
		t.Errorf("a bare stet did not open the running judge: %s", out)
	}

	other := newDesktop(t)
	other.stet("ask", "Which one", "one", "two")
	second := other.logged("xdg-open")
	if len(second) != 1 || !respondsOK(second[0]) || !respondsOK(opened[0]) || secretOf(second[0]) == token {
		t.Errorf("the second project's judge is at %q", second)
	}
}

func TestAJudgeThatAnAskStartedLeavesWhenIdle(t *testing.T) {
	d := newDesktop(t)
	d.env = append(d.env, "STET_JUDGE_IDLE=300ms")
	// The extra descriptor stands for a pipe that the asker's shell left open.
	out, err := d.command("sh", "-c", `"$0" ask 'Which one' one two 7>&1`, Binary("stet")).CombinedOutput()
	opened := d.logged("xdg-open")
	if err != nil || len(opened) != 1 {
		t.Fatalf("%v, opened %q: %s", err, opened, out)
	}
	eventually(t, "the judge leaves", func() bool { return !respondsOK(opened[0]) })
	d.stet("ask", "Which other", "one", "two")
	opened = d.logged("xdg-open")
	if len(opened) != 2 || opened[0] == opened[1] {
		t.Errorf("no new judge was opened: %q", opened)
	}
}

func TestAnAskSucceedsWithNobodyToReach(t *testing.T) {
	d := newDesktop(t)
	d.env = append(d.env, "SSH_CONNECTION=1")
	if out := d.stet("ask", "Over SSH", "one", "two"); !strings.Contains(out, "stet decide") {
		t.Errorf("over SSH: %s", out)
	}

	// With nowhere to keep its address, no judge can start.
	d = newDesktop(t)
	d.env = append(d.env, "SSH_CONNECTION=1", "XDG_CACHE_HOME="+d.Path("a.txt"), "TMPDIR="+d.Path("a.txt"))
	if out := d.stet("ask", "In a sandbox", "one", "two"); !strings.Contains(out, "no judge could start") || !strings.Contains(out, "stet decide") {
		t.Errorf("in a sandbox: %s", out)
	}
	if got := append(d.logged("xdg-open"), d.logged("notify-send")...); len(got) > 0 {
		t.Errorf("reached the wrong desktop: %q", got)
	}

	d = newDesktop(t)
	d.env = append(d.env, "STET_NO_OPEN=1")
	d.stet("ask", "Quietly", "one", "two")
	if _, err := os.Stat(filepath.Join(d.Home, ".cache")); err == nil || len(d.logged("notify-send")) > 0 {
		t.Error("STET_NO_OPEN did not hold")
	}
}

func TestServeAndDemoRunUntilInterrupted(t *testing.T) {
	for _, name := range []string{"serve", "demo"} {
		d := newDesktop(t)
		cmd := d.command(Binary("stet"), name, "--port", "0", "--no-open")
		stdout, err := cmd.StdoutPipe()
		check(t, err)
		check(t, cmd.Start())
		address, _ := bufio.NewReader(stdout).ReadString('\n')
		address = strings.TrimSpace(address)
		if u, err := url.Parse(address); err != nil || u.Hostname() != "127.0.0.1" || !respondsOK(address) || len(d.logged("xdg-open")) > 0 {
			t.Fatalf("%s printed %q", name, address)
		}
		scratch := func() int { found, _ := filepath.Glob(filepath.Join(d.tmp(), "stet-demo-*")); return len(found) }
		during := scratch()
		check(t, cmd.Process.Signal(os.Interrupt))
		check(t, cmd.Wait())
		if name == "demo" && during != 1 || scratch() != 0 {
			t.Errorf("%s had %d scratch projects and left %d", name, during, scratch())
		}
	}
}

func TestAnAskOverMCPReachesThePersonAndOutlivesTheServer(t *testing.T) {
	d := newDesktop(t)
	cmd := d.command(Binary("stet-mcp"))
	stdin, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	replies := bufio.NewReader(stdout)
	var reply string
	for id, request := range []object{
		{"method": "initialize", "params": object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "test", "version": "1"}}},
		{"method": "tools/call", "params": object{"name": "stet_ask", "arguments": object{"question": "Which one", "options": []string{"one", "two"}}}},
	} {
		request["jsonrpc"], request["id"] = "2.0", id+1
		_, err = stdin.Write([]byte(encode(request) + "\n"))
		check(t, err)
		reply, err = replies.ReadString('\n')
		check(t, err)
	}
	check(t, stdin.Close())
	_, err = io.ReadAll(replies) // ends only if the judge does not hold the pipe
	check(t, err)
	check(t, cmd.Wait())
	opened := d.logged("xdg-open")
	if len(opened) != 1 || !respondsOK(opened[0]) || !strings.Contains(reply, "opened") || strings.Contains(reply, secretOf(opened[0])) {
		t.Errorf("opened %q, and replied %s", opened, reply)
	}
}
