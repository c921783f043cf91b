package ops

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"stet/canon"
)

// Even in a project that commits its queue.
func TestEvidenceNeverReachesGit(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	git := func(args ...string) string {
		t.Helper()
		out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir}, args...)...).Output()
		must(err)
		return string(out)
	}
	git("init", "-q")
	p, err := Open(dir, func(string) {})
	must(err)
	_, _, err = p.Init(t.Context())
	must(err)
	ignore := filepath.Join(dir, ".stet", ".gitignore")
	lines, err := os.ReadFile(ignore)
	must(err)
	must(os.WriteFile(ignore, []byte(strings.NewReplacer("pending/", "", "decided/", "").Replace(string(lines))), 0o600))

	var ids []string
	for _, text := range []string{"Buttons start with a verb", "Errors name their cause", "Headings fit on one line"} {
		proposed, err := p.Propose(t.Context(), Suggestion{Text: text, Evidence: []canon.Evidence{{Quote: "private words", Source: "private place"}}})
		must(err)
		ids = append(ids, proposed.Outcome.ID)
	}
	accepted, err := p.Accept(t.Context(), ids[0], Decision{})
	must(err)
	_, err = p.Reject(t.Context(), ids[1], Decision{})
	must(err)
	if kept := accepted.Item.Proposal.Evidence; len(kept) != 1 || kept[0].Quote != "private words" {
		t.Errorf("the evidence is %v", kept)
	}
	git("add", "-A")
	if staged := git("diff", "--cached"); strings.Contains(staged, "private") || !strings.Contains(staged, "Buttons start with a verb") {
		t.Errorf("git has:\n%s", staged)
	}
	if _, err := p.Propose(t.Context(), Suggestion{Text: strings.Repeat("long ", 201)}); !errors.Is(err, canon.ErrInvalid) {
		t.Errorf("a long proposal gave %v", err)
	}
}
