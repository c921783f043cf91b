package programs

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"stet/internal/browser/browsertest"
)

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
			if running := browsertest.Traces(temp); len(running) < 3 {
				t.Fatalf("no browser is running: %v", running)
			}
			_ = cmd.Process.Signal(signal)
			if err := cmd.Wait(); err == nil || signal == syscall.SIGINT && stderr.String() != "stet: interrupted\n" {
				t.Errorf("got %v, with %q", err, stderr)
			}
			for start := time.Now(); len(browsertest.Traces(temp)) > 0; time.Sleep(20 * time.Millisecond) {
				if time.Since(start) > hangTimeout {
					t.Fatalf("left behind: %v", browsertest.Traces(temp))
				}
			}
			if written, _ := os.ReadDir(dir); len(written) > 0 {
				t.Errorf("it wrote %v", written)
			}
		})
	}
}
