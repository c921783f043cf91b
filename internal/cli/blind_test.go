package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/canon"
)

func TestBlindPage(t *testing.T) {
	store, _, err := canon.Init(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir := store.ItemDir(canon.Pending, "q")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"secret.png", "secret.html"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("pixels"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	page := &blindPage{store: store, item: &canon.Item{
		ID: "q", Question: "Which <b>?", Map: map[string]string{"A": "secret.png"},
		Variants: []canon.Variant{{Label: "A", Blocks: []canon.Block{
			{Kind: "image", Src: "secret.png", Title: "secret.png"},
			{Kind: "url", Href: "secret.html"},
			{Kind: "image", Src: "../../RULES.md"},
			{Kind: "url", Href: "javascript:secret()"},
		}}},
	}}
	path, err := page.write()
	if err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	text := string(data)
	if strings.Contains(text, "secret") || strings.Count(text, "cannot be shown") != 2 ||
		!strings.Contains(text, "Which &lt;b&gt;?") || !strings.Contains(text, `src="1-2.html"`) {
		t.Errorf("the page is:\n%s", text)
	}
	if got, err := os.ReadFile(filepath.Join(page.dir, "1-1.png")); string(got) != "pixels" {
		t.Errorf("the image's copy holds %q, %v", got, err)
	}
	page.remove()
	if _, err := os.Stat(path); err == nil {
		t.Error("the page outlives its question")
	}
}
