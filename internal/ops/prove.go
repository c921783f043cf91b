package ops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/field"
	"stet/internal/plain"
)

// prove is [check.Prove], which also refuses credentials.
func prove(c field.Set, globs ...string) (*check.Check, error) {
	for _, value := range c.Values() {
		if err := RefuseCredentials("check", value); err != nil {
			return nil, err
		}
	}
	compiled, err := check.Prove(c, globs...)
	if err != nil {
		return nil, refusef("%s", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return compiled, nil
}

// joinFields adds to a rule's fields. Replacing a term takes an edit.
func joinFields(rule canon.Entry, more field.Set) (field.Set, error) {
	joined, clash := rule.Fields().Join(more)
	if clash != nil {
		return joined, refusef("rule %s already says this, with another %s; change it with: stet rule edit %[1]s --%[2]s %s", rule.Ref(), clash.Flag(), clash.Arg)
	} else if joined.String() == rule.Fields().String() {
		return joined, nil
	}
	_, err := prove(joined, rule.Globs...)
	return joined, err
}

// BrokenCheck says why a rule's pattern does not work, or returns "".
func BrokenCheck(rule canon.Entry) string {
	if _, err := check.Compile(rule); err != nil {
		return plain.Line(err.Error())
	} else if err := check.BrokenCommands(rule); err != nil {
		return plain.Line(err.Error())
	}
	return ""
}

// An Example is a variant of a decided question, as evidence for a check.
type Example struct {
	Label   string `json:"label"`
	Won     bool   `json:"won"`
	Flagged int    `json:"flagged"`
	First   string `json:"first"` // what was flagged first
	text    string
}

// examplesOf returns the variants that have text. A verdict in the person's own
// words gives none, unless it turns them all down. Of a diff only the added lines
// count, as they do at a write.
func examplesOf(it *canon.Item, verdict string) (examples []Example) {
	if it.Proposal != nil || !slices.Contains(it.Labels(), verdict) && !slices.Contains([]string{"neither", "none", canon.Rejected}, strings.ToLower(verdict)) {
		return nil
	}
	for _, v := range it.Variants {
		var text strings.Builder
		for _, b := range v.Blocks {
			for line := range strings.SplitSeq(check.NewText(b.Text).String(), "\n") {
				if b.Kind != "diff" {
					text.WriteString(line + "\n")
				} else if strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++ ") {
					text.WriteString(line[1:] + "\n")
				}
			}
		}
		if strings.TrimSpace(text.String()) != "" {
			examples = append(examples, Example{Label: v.Label, Won: v.Label == verdict, text: plain.Text(text.String())})
		}
	}
	return examples
}

// sides returns the texts of the variants that lost, and of the one that won.
func sides(examples []Example) (bad []string, good string) {
	for _, e := range examples {
		if e.Won {
			good = e.text
		} else {
			bad = append(bad, e.text)
		}
	}
	return bad, good
}

// proveOn proves a check against variants, notes in each what it flags, and
// returns the check with their relevant lines as the examples that it lacks.
func proveOn(c field.Set, globs []string, examples []Example) (field.Set, error) {
	compiled, err := prove(c, globs...)
	if err != nil || !compiled.Rule.Enforced() || len(examples) == 0 {
		return c, err
	}
	compiled.ChooseExampleLanguage(sides(examples))
	var faults []string
	for i := range examples {
		e := &examples[i]
		found := compiled.FindInExample(e.text)
		e.Flagged = len(found)
		if e.Flagged > 0 {
			e.First = found[0].Brief()
		}
		if e.Won && e.Flagged > 0 {
			faults = append(faults, fmt.Sprintf("flags %s, which won (%s)", e.Label, e.First))
		} else if !e.Won && e.Flagged == 0 {
			faults = append(faults, "misses "+e.Label+", which lost")
		}
	}
	if len(faults) > 0 {
		return c, refusef("the check %s", strings.Join(faults, ", and "))
	}
	bad, good := sides(examples)
	bad = append(bad, "")
	// Shortening an example can change what a pattern matches, so keep each only if it still proves the check.
	for _, shown := range [][2]string{{compiled.Excerpt(bad[0], good), ""}, {"", compiled.Excerpt(good, bad[0])}} {
		next := c
		next.Bad, next.Good = cmp.Or(c.Bad, shown[0]), cmp.Or(c.Good, shown[1])
		if _, err := prove(next, globs...); err == nil && len([]rune(shown[0]+shown[1])) <= 1000 {
			c = next
		}
	}
	return c, nil
}

// proveWording gives a verdict's rule its fields, once they are proved.
func proveWording(it *canon.Item, verdict string, w *canon.Wording, fields field.Set) error {
	if strings.TrimSpace(w.Text) == "" {
		for f := range fields.Values() {
			return refusef("%s needs a rule to go with it, and this verdict makes none; word one", fieldNoun(f))
		}
	}
	globs := w.Globs
	if globs == nil {
		globs = it.Scope()
	}
	proved, err := proveOn(fields, globs, examplesOf(it, verdict))
	w.Check, w.Options = new(canon.Check(proved.Check)), &proved.Options
	return err
}

// fieldNoun is what a message calls a field.
func fieldNoun(f *field.Field) string {
	if f.Role == field.Setting {
		return "a " + f.Flag()
	}
	return "a check"
}
