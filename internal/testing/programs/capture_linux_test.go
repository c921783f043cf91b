package programs

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"stet/internal/browser/browsertest"
)

// browserTraces lists what is in a temporary directory, and the processes that use it.
func browserTraces(temp string) []string {
	found, _ := filepath.Glob(filepath.Join(temp, "*"))
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range lines {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte(temp)) {
			found = append(found, file)
		}
	}
	return found
}

func TestAStoppedCaptureLeavesNothing(t *testing.T) {
	browsertest.Need(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			dir, temp, loading := t.TempDir(), t.TempDir(), make(chan bool, 8)
			site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				loading <- true
				<-r.Context().Done()
			}))
			t.Cleanup(site.Close)
			cmd, stderr := stetIn(t, dir, "capture", "a="+site.URL), new(strings.Builder)
			cmd.Env, cmd.Stderr = append(cmd.Environ(), "TMPDIR="+temp), stderr
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			select {
			case <-loading:
			case <-time.After(hangTimeout):
				t.Fatal("the page was never asked for")
			}
			if running := browserTraces(temp); len(running) < 3 {
				t.Fatalf("no browser is running: %v", running)
			}
			_ = cmd.Process.Signal(signal)
			if err := cmd.Wait(); err == nil || signal == syscall.SIGINT && stderr.String() != "stet: interrupted\n" {
				t.Errorf("got %v, with %q", err, stderr)
			}
			for start := time.Now(); len(browserTraces(temp)) > 0; time.Sleep(20 * time.Millisecond) {
				if time.Since(start) > hangTimeout {
					t.Fatalf("left behind: %v", browserTraces(temp))
				}
			}
			if written, _ := os.ReadDir(dir); len(written) > 0 {
				t.Errorf("it wrote %v", written)
			}
		})
	}
}
