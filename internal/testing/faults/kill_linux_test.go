package faults

import (
	"fmt"
	"strings"
	"testing"

	"stet/internal/session"
)

func TestKilledAtEveryChange(t *testing.T) {
	t.Parallel()
	eachWrite(t, func(t *testing.T, tr trial) {
		n, top := 1, t.TempDir()
		for ; !t.Failed(); n++ {
			p := tr.start.copyTo(top)
			if !atChange(t, p.command("stet", tr.args...), n, func() {}) {
				break
			}
			tr.recovers(p, fmt.Sprint("killed before change ", n))
		}
		t.Logf("killed %d times", n-1)
		if n < 4 {
			t.Error("a write takes a lock, a file and a rename at least")
		}
	})
}

// Nobody may ever repeat a verdict or an undo that was killed.
func TestAnyWriterSettlesAKilledVerdict(t *testing.T) {
	t.Parallel()
	start, top := newProject(t, t.TempDir()), t.TempDir()
	for _, args := range [][]string{decide, {"undo", "footer"}} {
		for n := 1; !t.Failed(); n++ {
			p := start.copyTo(top)
			if !atChange(t, p.command("stet", args...), n, func() {}) {
				break
			}
			p.run("stet", "note", "prices are in cents", "--globs", "billing/**")
			s := p.state()
			decided := strings.HasPrefix(s["item footer"], "decided")
			if decided != strings.Contains(s["rules"], "Footers") {
				t.Errorf("%s killed before change %d: the question is %q, with the rules %q", args[0], n, s["item footer"], s["rules"])
			}
			if news, _ := session.NewsOf(p.path(".stet"), "footer"); !decided {
				p.wantGate()
			} else if news.Status != "decided" {
				t.Errorf("%s killed before change %d: no agent will hear of the verdict", args[0], n)
			}
		}
		start.run("stet", args...)
	}
}
