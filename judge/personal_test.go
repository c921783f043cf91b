package judge

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/internal/rulebook"
)

func (r *rig) has(path, text string) bool {
	data, err := os.ReadFile(path)
	r.must(err)
	return strings.Contains(string(data), text)
}

func TestARuleCanBeForAllRepositories(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	r := newRig(t)
	committed := filepath.Join(r.dir, ".stet", "RULES.md")
	_, _, err := r.project().AddRule(t.Context(), "Keep prices in cents", nil, nil)
	r.must(err)
	r.write(filepath.Join(r.dir, ".stet/packs/acme/RULES.md"), "## 1 — Log identifiers\n")
	verdict := r.await(r.askButton())
	r.propose("Errors name their cause")
	w := r.open()

	w.decide(reason)
	same(t, "the draft", r.has(committed, reason), true)
	w.click("label", "In all my repositories")
	w.click("button", "Keep rule")
	w.sees("#toast", "Rule me:1 stands")
	same(t, "the agent's rule", verdict().Rule, reason)
	same(t, "kept as personal", r.has(rulebook.PersonalFile(), reason), true)
	same(t, "committed", r.has(committed, reason) || r.has(filepath.Join(r.dir, "AGENTS.md"), reason), false)

	w.sees("#heading", "Make this a rule?")
	w.click("label", "In all my repositories")
	w.click("button", "Accept")
	w.sees("#toast", "Rule me:2 stands")

	w.sees(".canon", "From the pack acme")
	w.audit("rules of three origins")
	w.until(`$$(".entry").length === 4 && $$(".entry button").length === 6`)
	w.press('/')
	w.enter("me:1 web/*")
	w.until(`$$(".entry").length === 1`)
	w.click("button", "Edit")
	w.replace("Labels say what happens next")
	w.press(input.Enter)
	w.sees(".entry h2", "happens next")
	same(t, "reworded", r.has(rulebook.PersonalFile(), "happens next"), true)
	w.click("button", "Remove")
	w.click("button", "Remove rule me:1")
	w.sees(".notice", "No rules match")
	same(t, "removed", r.has(rulebook.PersonalFile(), "happens next"), false)
	same(t, "the project's rule 1", r.has(committed, "in cents"), true)
	same(t, "removing a pack's", r.post("remove", fields{"kind": "rule", "id": "acme:1"}).status, http.StatusBadRequest)
}
