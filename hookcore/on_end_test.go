package hookcore

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/internal/profile"
)

// With no stet to be found, each attempt to refresh shows as a notice.
func TestRefreshStartsOnlyWhenDue(t *testing.T) {
	for _, c := range []struct {
		event, brain string
		on, want     bool
	}{
		{"SessionEnd", "", true, true},
		{"SessionEnd", "", false, false},
		{"SessionEnd", "1", true, false},
		{"Stop", "", true, false},
	} {
		home := t.TempDir()
		t.Chdir(home)
		t.Setenv("PATH", home)
		t.Setenv("STET_HOME", home)
		t.Setenv("STET_BRAIN", c.brain)
		if c.on {
			if err := os.WriteFile(filepath.Join(home, profile.RefreshFile), nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var out strings.Builder
		Main(nil, strings.NewReader(`{"hook_event_name":"`+c.event+`"}`), &out, &out)
		if strings.Contains(out.String(), "not refreshed") != c.want {
			t.Errorf("%+v: the hook said %q", c, &out)
		}
	}
}
