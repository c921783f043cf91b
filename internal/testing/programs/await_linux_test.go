package programs

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func askedProject(t *testing.T) string {
	dir := t.TempDir()
	runStet(t, dir, "init")
	runStet(t, dir, "ask", "Which?", "Save", "OK", "--shuffle=false")
	return dir
}

var switchCount = regexp.MustCompile(`(?m)ctxt_switches:.*$`)

// activity changes whenever any thread of a process is scheduled, and is empty while one runs.
func activity(pid int) string {
	var counts []string
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))
	for _, file := range threads {
		status, _ := os.ReadFile(file)
		if !bytes.Contains(status, []byte("S (sleeping)")) {
			return ""
		}
		counts = append(counts, switchCount.FindAllString(string(status), -1)...)
	}
	return strings.Join(counts, " ")
}

func hasWatch(pid int) bool {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, file := range files {
		if target, _ := os.Readlink(file); strings.Contains(target, "inotify") {
			return true
		}
	}
	return false
}

func TestHundredWaitersSleepAndAllGetTheVerdict(t *testing.T) {
	dir := askedProject(t)
	waiters := map[*exec.Cmd]*bytes.Buffer{}
	for range 100 {
		cmd, out := stetIn(t, dir, "await", "which"), new(bytes.Buffer)
		cmd.Stdout, cmd.Stderr = out, out
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		waiters[cmd] = out
	}

	// Once they have all started, a span longer than the fallback's polling
	// must pass in which no waiter with a watch is scheduled at all.
	var watching int
	for before, deadline := map[int]string{}, time.Now().Add(hangTimeout); ; time.Sleep(1500 * time.Millisecond) {
		watching = 0
		busy := 0
		for cmd := range waiters {
			pid := cmd.Process.Pid
			now := activity(pid)
			if hasWatch(pid) {
				watching++
				if now == "" || now != before[pid] {
					busy++
				}
			}
			before[pid] = now
		}
		if busy == 0 && watching > 0 {
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("%d of the %d waiters with a watch keep running", busy, watching)
		}
	}
	t.Logf("%d of the waiters had a watch", watching)

	runStet(t, dir, "decide", "which", "A", "--because", "it is a verb", "--rule", "Buttons name their action")
	const want = "chosen: Save\nverdict: A\nbecause: it is a verb\nrule 1: Buttons name their action\nrevealed: A = Save, B = OK\n"
	overdue := time.AfterFunc(hangTimeout, func() {
		for cmd := range waiters {
			_ = cmd.Process.Kill()
		}
	})
	defer overdue.Stop()
	for cmd, out := range waiters {
		if err := cmd.Wait(); err != nil || out.String() != want {
			t.Errorf("a waiter ended with %v:\n%s", err, out)
		}
	}
}

func TestServerEndsWithItsKilledParent(t *testing.T) {
	// The test holds the server's input open, as a process that the client started might.
	input, feed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = input.Close(), feed.Close() }()
	parent := exec.CommandContext(t.Context(), "sh", "-c", "stet-mcp; true")
	parent.Dir, parent.Stdin = askedProject(t), input
	output, err := parent.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = parent.Wait() }()
	overdue := time.AfterFunc(hangTimeout, func() { _ = output.Close() })
	defer overdue.Stop()

	replies := bufio.NewReader(output)
	for _, step := range [][2]string{
		{`"id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"0"}}`, "serverInfo"},
		{`"id":2,"method":"tools/call","params":{"name":"stet_await","arguments":{"id":"which"},"_meta":{"progressToken":1}}`, "notifications/progress"},
	} {
		_, _ = fmt.Fprintf(feed, "{\"jsonrpc\":\"2.0\",%s}\n", step[0])
		if line, err := replies.ReadString('\n'); !strings.Contains(line, step[1]) {
			t.Fatalf("got %q, %v; want %s", line, err, step[1])
		}
	}
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if _, err := io.Copy(io.Discard, replies); err != nil {
		t.Fatalf("the server outlived its parent: %v", err)
	}
}
