package judge

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"stet/canon"
)

// An aim is what a person can see of the control that they press.
type aim struct {
	Label   string // of the button, or of the one that Enter stands for
	Heading string // of the question whose rule is being worded, if the control is part of that
	Around  string // the text of its row, form or dialog, with what is typed there
	Row     string // the number of its row in the canon
	X, Y    float64
}

const aimAt = `(control) => {
	const box = control.getBoundingClientRect();
	const around = control.closest("li, form, dialog") ?? (control.matches(".stage") ? $("#bar form") : null);
	const button = control.matches("button") ? control : around?.querySelector("button:not([type=button])");
	return JSON.stringify({
		label: button?.innerText ?? "", heading: around?.closest(".reveal") ? $("#heading").innerText : "",
		around: around ? around.innerText + [...around.querySelectorAll("textarea")].map((field) => field.value) : "",
		row: control.closest("li")?.querySelector(".n")?.innerText ?? "", x: box.x + box.width / 2, y: box.y + box.height / 2,
	});
}`

// The labels of the buttons that may write.
var (
	addsRule   = regexp.MustCompile(`^(Decide|Accept|Keep (rule|anyway|both)|(Save|Replace it with) mine|Save as|Add|Undo)`)
	wordsRule  = regexp.MustCompile(`^(Keep (rule|anyway)|No rule|(Save|Replace it with) mine)`)
	changesRow = regexp.MustCompile(`^(Save|Remove|Put my changes)`)
)

// A fumbler uses the page at random, and knows which rules each of its actions may change.
type fumbler struct {
	*window
	rand   *rand.Rand
	asked  map[string]string // question by id
	ours   map[string]bool   // rules that the page made or changed, and so may undo
	unseen map[string]string // by rule, the latest edit from the command line, until the person has acted in sight of it
	steps  []string
	writes int
}

func (f *fumbler) oneOf(options ...string) string { return options[f.rand.IntN(len(options))] }

// phrase returns a rule that is like no other.
func (f *fumbler) phrase() string {
	return fmt.Sprintf("Use %s in module %d", f.oneOf("plain words", "short names", "typed errors"), len(f.steps))
}

func (f *fumbler) stored() map[string]canon.Entry {
	list, err := f.project().Rules("")
	f.must(err)
	rules := map[string]canon.Entry{}
	for _, rule := range list {
		rules[rule.ID] = rule
	}
	return rules
}

func (f *fumbler) open() []string {
	store, err := f.project().Store()
	f.must(err)
	items, broken, err := store.Items(canon.Pending)
	f.must(err)
	var ids []string
	for _, it := range items {
		ids = append(ids, it.ID)
	}
	for _, b := range broken {
		ids = append(ids, b.ID)
	}
	return ids
}

func (f *fumbler) aim(control string) (a aim) {
	f.must(json.Unmarshal([]byte(f.eval(`(`+aimAt+`)(`+control+`)`)), &a))
	return a
}

// mayChange is the model: whether pressing a control may change or remove a rule.
func (f *fumbler) mayChange(a aim, rule canon.Entry) bool {
	switch {
	case f.unseen[rule.ID] != "":
		return false
	case strings.HasPrefix(a.Label, "Undo"):
		return f.ours[rule.ID]
	case a.Heading != "":
		return wordsRule.MatchString(a.Label) && f.asked[rule.From] == a.Heading
	}
	return changesRow.MatchString(a.Label) && a.Row == rule.Ref()
}

// do acts on the page, and checks that at most one thing came of it, and only what was aimed at.
func (f *fumbler) do(what string, a aim, act func()) {
	f.steps = append(f.steps, fmt.Sprintf("%s %q", what, a.Label))
	maps.DeleteFunc(f.unseen, func(_, edit string) bool { return strings.Contains(a.Around, edit) })
	before, wasOpen := f.stored(), f.open()
	act()
	f.quiet()
	after, open := f.stored(), f.open()

	var faults, touched []string
	for id, rule := range before {
		if now, ok := after[id]; !ok || now.FullRevision() != rule.FullRevision() {
			touched = append(touched, id)
			if !f.mayChange(a, rule) {
				faults = append(faults, fmt.Sprintf("%q became %q", rule.Text, now.Text))
			}
		}
	}
	for id, rule := range after {
		if _, ok := before[id]; !ok {
			touched = append(touched, id)
			if !addsRule.MatchString(a.Label) {
				faults = append(faults, fmt.Sprintf("%q was added", rule.Text))
			}
		}
	}
	left := slices.DeleteFunc(wasOpen, func(id string) bool { return slices.Contains(open, id) })
	if len(touched) > 1 || len(left) > 1 || len(left) > 0 && a.Label == "" {
		faults = append(faults, fmt.Sprintf("it changed the rules %v and answered %v", touched, left))
	}
	if len(faults) > 0 {
		f.Fatalf("%s, after:\n%s", strings.Join(faults, "; "), strings.Join(f.steps, "\n"))
	}
	for _, id := range touched {
		f.ours[id] = true
		f.writes++
	}
}

func (f *fumbler) strayKeys() {
	keys := f.oneOf("use ", "you", "un", "r", "q", "]", "/", "n", "e", "uu", "y", "3", "b", "tidy", "?")
	option := f.rand.IntN(4) == 0
	f.do(fmt.Sprintf("keys %q, option %t", keys, option), aim{}, func() {
		if option {
			f.must(f.page.KeyActions().Press(input.AltLeft).Type(input.Key(keys[0])).Do())
		} else {
			f.enter(keys)
		}
	})
}

func (f *fumbler) enterTwice() {
	f.do("Enter twice on", f.aim(`document.activeElement`), f.doubleEnter)
}

// clickTwice double-clicks one of the buttons that a selector finds and nothing covers.
func (f *fumbler) clickTwice(selector string) {
	const uncovered = `(e) => { const {x, y, width, height} = e.getBoundingClientRect(); return e.contains(document.elementFromPoint(x + width / 2, y + height / 2)) }`
	if f.eval(fmt.Sprintf(`((all) => window.chosen = all[%d %% all.length])($$(%q).filter(%s))`, f.rand.IntN(1000), selector, uncovered)) == "undefined" {
		return
	}
	a := f.aim(`chosen`)
	f.do("double click on", a, func() {
		// What is under the mouse may have moved since, as when a toast goes.
		f.eval(`addEventListener("click", (e) => chosen.contains(e.target) || (e.preventDefault(), e.stopImmediatePropagation()), {capture: true, once: true})`)
		f.doubleClick(proto.Point{X: a.X, Y: a.Y})
	})
}

func (f *fumbler) editElsewhere() {
	rules := slices.SortedFunc(maps.Values(f.stored()), func(a, b canon.Entry) int { return b.N - a.N })
	if len(rules) == 0 {
		return
	}
	rule := rules[f.rand.IntN(len(rules))*f.rand.IntN(2)] // mostly the newest, which may be being worded
	f.unseen[rule.ID] = fmt.Sprintf("Keep edit %d from the terminal", len(f.steps))
	f.steps = append(f.steps, "edit of rule "+rule.Ref())
	f.reword(rule.ID, f.unseen[rule.ID])
}

func (f *fumbler) step() {
	switch n := f.rand.IntN(20); {
	case n < 3:
		f.strayKeys()
	case n < 6:
		f.do("a phrase", aim{}, func() {
			if f.eval(`document.activeElement.matches(".stage")`) == "true" {
				f.press('a')
			}
			if f.eval(`document.activeElement.matches(".reason, .wording textarea")`) == "true" {
				f.replace(f.phrase())
			}
		})
		f.enterTwice()
	case n < 7:
		f.enterTwice()
	case n < 11:
		f.clickTwice("dialog button, .actions button, .conflict button, .words button, #toast button")
	case n < 13:
		f.clickTwice("button")
	case n < 14:
		f.do("Escape", aim{}, func() { f.press(input.Escape) })
		f.do("Ctrl+Z", aim{Label: "Undo"}, f.undo)
	case n < 17:
		f.editElsewhere()
	case n < 19:
		fault := fmt.Sprintf(`(failing = %q, deaf = %t)`, f.oneOf("", "", "", "undo", "settle", "decide", "accept", "item", "state"), f.rand.IntN(2) == 0)
		f.steps = append(f.steps, fault)
		f.eval(fault)
	default:
		f.do("reload", aim{}, f.reload)
	}
}

func TestNoRuleChangesByAccident(t *testing.T) {
	writes := 0
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := newRig(t)
			f := &fumbler{rand: rand.New(rand.NewPCG(seed, 0)), asked: map[string]string{}, ours: map[string]bool{}, unseen: map[string]string{}}
			for i := range 2 {
				_, _, err := r.project().AddRule(t.Context(), fmt.Sprint("Keep prices in cents in shop ", i), nil, nil)
				r.must(err)
				text := fmt.Sprint("Which verb for button ", i, "?")
				f.asked[r.askAnother(text)] = text
				r.propose(fmt.Sprint("Errors name their cause in service ", i))
				r.write(filepath.Join(r.itemDir(fmt.Sprint("torn-", i)), "item.json"), "{")
			}
			f.window = r.open(network)
			for range 40 {
				f.step()
			}
			writes += f.writes
		})
	}
	if writes == 0 {
		t.Error("no run wrote a rule, so nothing was tried")
	}
}
