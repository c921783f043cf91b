package judge

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"stet/internal/ops"
)

const (
	buttonsUnit = "## Buttons\n\nA label is a verb, never <img src=x onerror=alert(1)>.\n\n"
	formsUnit   = "## Forms\n\nA form saves as you type.\n\n"
	toneUnit    = "# Tone\n\nWrite short sentences.\n"
)

func newImportRig(t *testing.T) *rig {
	r := newRig(t)
	r.write(filepath.Join(r.dir, "web/CLAUDE.md"), buttonsUnit+formsUnit)
	r.write(filepath.Join(r.dir, "CLAUDE.md"), toneUnit)
	return r
}

func (r *rig) read(name string) string {
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	r.must(err)
	return string(data)
}

type shownPlan struct {
	Units    []importUnit
	Lost     []string
	Revision string
}

func (r *rig) planImport(body fields) shownPlan {
	r.Helper()
	return decode[shownPlan](r, r.post("import/plan", body))
}

func (p shownPlan) key(text string) string {
	return p.Units[slices.IndexFunc(p.Units, func(u importUnit) bool { return strings.Contains(u.Text, text) })].Key
}

// inUnit marks the card that holds some text, scrolls to it, and returns a selector for a part of it.
func (w *window) inUnit(text, part string) string {
	w.Helper()
	w.sees(".unit .source", text)
	w.eval(fmt.Sprintf(`((card) => { card.dataset.holds = %[1]q; card.scrollIntoView() })($$(".unit").find((u) => u.textContent.includes(%[1]q)))`, text))
	return fmt.Sprintf(`[data-holds=%q] %s`, text, part)
}

func (w *window) openImport() {
	w.Helper()
	w.click("#tools button", "Import")
	w.planned()
}

func (w *window) planned() {
	w.Helper()
	w.until(`$(".import-bar")?.ariaBusy === "false"`)
}

func TestReviewingAnImportAndUndoingIt(t *testing.T) {
	r := newImportRig(t)
	w := r.open()
	w.openImport()
	w.sees(".summary", "2 rules")
	w.sees(".unit .rule", "<img src=x onerror=alert(1)>")
	same(t, "elements made of a user's text", w.eval(`$$(".import img").length`), "0")
	same(t, "the unscoped unit is folded", w.eval(`$("details .unit").checkVisibility()`), "false")

	w.click("button", "Leave all")
	w.sees(".summary", "0 rules")
	same(t, "nothing to import", w.eval(`$("#bar .primary").disabled`), "true")
	w.click("button", "Keep file")
	w.sees(".summary", "2 rules")
	w.click(w.inUnit("Buttons", "button"), "Leave")
	w.sees(".summary", "1 rule")

	globs := w.inUnit("Forms", `[name="globs"]`)
	w.click(globs, "")
	w.replace("web/froms/**")
	w.sees(".unit [role=alert]", "matches no file")
	same(t, "a refused scope stops the import", w.eval(`$("#bar .primary").disabled`), "true")
	same(t, "the field after a new plan", w.eval(`document.activeElement.value`), "web/froms/**")
	w.audit("the review")

	r.askButton()
	w.sees("#show-queue", "1")
	w.reload()
	w.planned()
	w.click(".summary button", "Show")
	same(t, "the field after a question and a reload", w.eval(`document.activeElement.value`), "web/froms/**")
	w.replace("web/forms/**")
	w.eval(`$(".move").scrollIntoView()`)
	w.click(".move", "Move")
	w.sees(".summary", "lose what is moved: Claude Code")
	w.planned()
	same(t, "rules before the import", r.rules(), "")

	w.click("#bar button", "Import")
	w.must(w.page.Mouse.Click(proto.InputMouseButtonLeft, 2))
	w.sees(".imported", "1 rule")
	same(t, "rules", r.rules(), "Forms [web/forms/**]")
	same(t, "moved", strings.Contains(r.read("web/CLAUDE.md"), "saves as you type"), false)
	same(t, "left", strings.Contains(r.read("web/CLAUDE.md"), buttonsUnit), true)

	w.reload()
	w.click("button", "Undo")
	w.sees("#toast", "undone")
	same(t, "rules after the undo", r.rules(), "")
	same(t, "the source after the undo", r.read("web/CLAUDE.md"), buttonsUnit+formsUnit)
	w.planned()
	w.sees(".unit .rule", "web/forms/**")
}

func TestAFileThatChangesDuringTheReviewKeepsTheChoices(t *testing.T) {
	r := newImportRig(t)
	w := r.open()
	w.openImport()
	w.click(w.inUnit("Buttons", "button"), "Leave")
	w.click(w.inUnit("Forms", `[name="on"]`), "")
	w.enter("git push, npm publish")
	w.planned()

	r.write(filepath.Join(r.dir, "web/CLAUDE.md"), "## Icons\n\nAn icon has a name.\n\n"+buttonsUnit+strings.Replace(formsUnit, "type", "leave it", 1))
	w.click("#bar button", "Import")
	w.sees("#bar [role=alert]", "nothing was imported")
	w.sees(".lost", "git push, npm publish")
	same(t, "rules after the refusal", r.rules(), "")

	w.click(".summary button", "Show")
	w.click("button", "Forget")
	w.until(`!$(".lost")`)
	w.click("#bar button", "Import")
	w.sees(".imported", "2 rules")
	same(t, "rules", r.rules(), "Icons [web/**]\nForms [web/**]")
}

func TestATerminalHandsItsReviewOver(t *testing.T) {
	r := newImportRig(t)
	plan, err := r.project().PlanImport(t.Context(), ops.ImportOptions{Named: []string{"web"}, Move: true})
	r.must(err)
	r.must(plan.Choose(t.Context(), plan.Units[0], ops.ImportChoice{}))
	r.must(plan.Choose(t.Context(), plan.Units[1], ops.ImportChoice{Take: true, Globs: []string{"web/forms/**"}}))
	req, _, err := plan.AsRequest(t.Context())
	r.must(err)
	review, err := json.Marshal(req)
	r.must(err)
	w := r.open()
	w.eval(`location.hash = "import=` + base64.RawURLEncoding.EncodeToString(review) + `"`)
	w.planned()
	same(t, "files", w.eval(`$$(".import h2").map((e) => e.innerText)`), "web/CLAUDE.md")
	same(t, "the switch", w.eval(`$(".move input").checked`), "true")
	w.click("#bar button", "Import")
	w.sees(".imported", "1 rule")
	same(t, "rules", r.rules(), "Forms [web/forms/**]")
	same(t, "another checkout's review", r.post("import/plan", fields{"root": r.material}).status, 400)
}

func TestAnImportIsAppliedAndUndoneOnlyAsSeen(t *testing.T) {
	r := newImportRig(t)
	plan := r.planImport(fields{})
	badScope := fields{plan.key("Forms"): fields{"globs": []string{"nowhere/**"}}}
	same(t, "a refused scope", r.post("import/apply", fields{"choices": badScope, "revision": plan.Revision}).status, 400)
	for name, scope := range map[string]fields{"globs": {"globs": []string{"web/forms/**"}}, "commands": {"on": []string{"git push"}}} {
		seen := r.planImport(fields{"choices": fields{plan.key("Forms"): fields{"globs": []string{"web/**"}}}}).Revision
		same(t, "other "+name+" than were seen", r.post("import/apply", fields{"choices": fields{plan.key("Forms"): scope}, "revision": seen}).status, 409)
	}
	same(t, "no revision", r.post("import/apply", fields{}).status, 409)
	same(t, "another plan's revision", r.post("import/apply", fields{"move": true, "revision": plan.Revision}).status, 409)
	same(t, "a file outside", r.post("import/plan", fields{"named": []string{filepath.Join(r.material, r.file("CLAUDE.md", toneUnit))}}).status, 400)
	foreign := r.request("POST", "/api/import/apply?token="+r.token, `{"revision":"`+plan.Revision+`"}`, "Origin", "http://other.example")
	same(t, "another site", foreign.status, 403)
	same(t, "rules after those", r.rules(), "")

	var answers [2]answer
	var clicks sync.WaitGroup
	for i := range answers {
		clicks.Go(func() { answers[i] = r.post("import/apply", fields{"revision": plan.Revision}) })
	}
	clicks.Wait()
	slices.SortFunc(answers[:], func(a, b answer) int { return a.status - b.status })
	same(t, "the second of two", answers[1].status, 409)
	first := decode[struct{ Import string }](r, answers[0]).Import
	same(t, "rules", r.rules(), "Buttons [web/**]\nForms [web/**]")

	tone := fields{plan.key("short sentences"): fields{"take": true}}
	later := r.post("import/apply", fields{"choices": tone, "revision": r.planImport(fields{"choices": tone}).Revision})
	second := decode[struct{ Import string }](r, later).Import
	same(t, "undoing the earlier import", r.post("import/undo", fields{"import": first}).status, 409)
	same(t, "undoing the later", r.post("import/undo", fields{"import": second}).status, 200)
	same(t, "undoing it twice", r.post("import/undo", fields{"import": second}).status, 409)
	same(t, "rules after one undo", r.rules(), "Buttons [web/**]\nForms [web/**]")
}

func TestAChoiceDoesNotPassToAUnitThatReadsTheSame(t *testing.T) {
	r := newImportRig(t)
	r.write(filepath.Join(r.dir, "web/CLAUDE.md"), formsUnit+buttonsUnit+formsUnit)
	choices := fields{r.planImport(fields{}).key("Forms"): fields{"take": false}}
	same(t, "lost while the file stands", len(r.planImport(fields{"choices": choices}).Lost), 0)
	r.write(filepath.Join(r.dir, "web/CLAUDE.md"), buttonsUnit+formsUnit)
	same(t, "lost once the first has gone", len(r.planImport(fields{"choices": choices}).Lost), 1)
}
