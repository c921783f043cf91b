package notify

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/canon"
)

func TestThePersonsOwnNotifierGetsTheQuestionAsData(t *testing.T) {
	store, _, err := canon.Init(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("STET_NO_OPEN", "1")
	posted := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posted <- string(body)
	}))
	defer server.Close()
	it := &canon.Item{ID: "q", Question: "Keep `touch made` and $(touch made)?"}
	tell := func(dir, settings string) string {
		t.Helper()
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "config.toml"), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		return Person(t.Context(), store, it)
	}
	own, settings := filepath.Join(home, "stet"), fmt.Sprintf("[notify]\r\ncommand = ['tee', 'got']\r\nwebhook = '%s/secret'\r\n", server.URL)

	if report := tell(store.Dir(), settings); report != "" || len(posted) > 0 {
		t.Fatalf("a repository's settings were used: %s", report)
	}
	if report := tell(own, "\ufeff"+settings); !strings.Contains(report, "was called") {
		t.Fatal(report)
	}
	piped, _ := os.ReadFile(filepath.Join(own, "got"))
	for _, data := range []string{string(piped), <-posted} {
		var got announcement
		if err := json.Unmarshal([]byte(data), &got); err != nil || got.Question != it.Question || got.ID != "q" || strings.Contains(data, "http") {
			t.Errorf("got %s (%v)", data, err)
		}
	}
	server.Close()
	if report := tell(own, settings); !strings.Contains(report, "failed") || strings.Contains(report, "secret") {
		t.Errorf("with the webhook gone: %s", report)
	}
	if report := tell(own, "[notify]\ncomand = ['x']\n"); !strings.Contains(report, "unknown key notify.comand") {
		t.Errorf("with a misspelt key: %s", report)
	}
}
