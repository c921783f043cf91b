package git

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyABareRepositoryAmongACheckoutsFilesIsRefused(t *testing.T) {
	root := t.TempDir()
	for _, repo := range []string{"clone/.git", "clone/vendor", "clone/vendor/inner/.git", "server.git"} {
		for _, part := range []string{"HEAD", "objects", "refs"} {
			if err := os.MkdirAll(filepath.Join(root, repo, part), 0o777); err != nil {
				t.Fatal(err)
			}
		}
	}
	for dir, want := range map[string]bool{
		"clone/vendor": true, "clone/vendor/refs": true,
		"clone": false, "clone/src": false, "clone/.git": false, "clone/vendor/inner": false, "server.git": false,
	} {
		if got := inEmbeddedRepository(filepath.Join(root, dir)); got != want {
			t.Errorf("%s: got %t, want %t", dir, got, want)
		}
	}
}
