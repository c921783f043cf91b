package browser_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stet/internal/browser"
	"stet/internal/browser/browsertest"
)

func wantGone(t *testing.T, dir string) {
	t.Helper()
	for start := time.Now(); len(browsertest.Traces(dir)) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute { // only turns a hang into a failure
			t.Fatalf("left behind: %v", browsertest.Traces(dir))
		}
	}
}

func TestNothingIsLeft(t *testing.T) {
	browsertest.Need(t)
	if ending := os.Getenv("BROWSER_TEST_ENDING"); ending != "" {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		b, err := browser.Launch(ctx)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(b.MustPage("data:text/html,<title>open</title>").MustWaitLoad().MustInfo().Title)
		_, _ = os.Stdin.Read(make([]byte, 1))
		if ending == "cancelled" {
			cancel()
		} else if err := b.Close(); err != nil {
			t.Fatal(err)
		}
		_, _ = io.ReadAll(os.Stdin) // so that it is not the exit that clears up
		return
	}
	for _, ending := range []string{"closed", "cancelled", "killed"} {
		t.Run(ending, func(t *testing.T) {
			dir := t.TempDir()
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestNothingIsLeft$")
			child.Env = append(os.Environ(), "BROWSER_TEST_ENDING="+ending, "TMPDIR="+dir)
			in, _ := child.StdinPipe()
			out, _ := child.StdoutPipe()
			if err := child.Start(); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = child.Wait() })
			if line, _ := bufio.NewReader(out).ReadString('\n'); line != "open\n" || len(browsertest.Traces(dir)) < 3 {
				t.Fatalf("got %q, with %v", line, browsertest.Traces(dir))
			}
			if ending == "killed" {
				_ = child.Process.Kill()
			} else {
				_, _ = in.Write([]byte{'\n'})
			}
			wantGone(t, dir)
		})
	}
}

func TestABrokenBrowserIsQuoted(t *testing.T) {
	program, dir := filepath.Join(t.TempDir(), "chrome"), t.TempDir()
	t.Setenv("CHROME_PATH", program)
	t.Setenv("TMPDIR", dir)
	if _, err := browser.Launch(t.Context()); !errors.Is(err, browser.ErrNotFound) {
		t.Errorf("before it exists: %v", err)
	}
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho libnss3.so is missing >&2\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := browser.Launch(t.Context()); err == nil || !strings.HasSuffix(err.Error(), ": libnss3.so is missing") {
		t.Errorf("got %v", err)
	}
	wantGone(t, dir)
}
