package question

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A tell is wording that gives away which variant is in use or favoured.
var (
	// Brackets straight after a name are a call or an index, and before "(" a link.
	bracketed = regexp.MustCompile(`(?i)(?:^|[^\w)\]])([(\[]\s*(?:the\s+)?` +
		`(?:current|existing|default|mine|recommended|preferred|original|unchanged|as[- ]is|no[- ]change)` +
		`(?:\s+(?:one|version|option|variant|choice|design|layout|wording|text|style|code|approach|behaviou?r|implementation))?` +
		`\s*[)\]])(?:$|[^(])`)
	firstPerson = regexp.MustCompile(`(?i)(?:\b(should|shall|do|did|can|could|would|must|may|if|when)\s+)?\b(` +
		`I(?:['’]d|['’]m|\s+would|\s+am)?(?:\s+(?:personally|strongly|slightly|really|much))?\s+` +
		`(?:prefer|recommend|suggest|favou?r|lean|leaning|vote|pick|choose|go\s+(?:with|for)|like\s+(?:this|that|the\s+(?:first|second|third|last)))` +
		`|I\s+think\s[^.?!\n]{0,60}\b(?:better|best)` +
		`|my\s+(?:pick|preference|recommendation|choice|favou?rite))\b`)

	codeSpan  = regexp.MustCompile("`[^`\n]*`")
	comment   = regexp.MustCompile(`(?m)(?:^[+-]?|\s)(?://|/\*|<!--|#\s|--\s)(.*)$`)
	labelWord = regexp.MustCompile(`\b(?i:option|variant|version) [A-H]\b`)
)

func tellsInProse(text string) []string {
	text = codeSpan.ReplaceAllString(text, " ")
	var tells []string
	for _, m := range bracketed.FindAllStringSubmatch(text, maxProblems) {
		tells = append(tells, m[1])
	}
	for _, m := range firstPerson.FindAllStringSubmatch(text, maxProblems) {
		if m[1] == "" { // "which should I pick?" picks nothing
			tells = append(tells, m[2])
		}
	}
	return tells
}

// tellsInCode reads only comments, where "(default)" is ordinary documentation.
func tellsInCode(text string) []string {
	var comments strings.Builder
	for _, m := range comment.FindAllStringSubmatch(text, -1) {
		comments.WriteString(m[1] + "\n")
	}
	return slices.DeleteFunc(tellsInProse(comments.String()), func(tell string) bool {
		return strings.Contains(strings.ToLower(tell), "default")
	})
}

func (v variant) tells() []string {
	var tells []string
	for _, b := range v.blocks {
		tells = append(tells, tellsInProse(b.Title+"\n"+b.View)...)
		if name := filepath.Base(b.source); b.source != "" && strings.Contains(b.Title, name) {
			tells = append(tells, name)
		}
		if b.Kind == "text" {
			tells = append(tells, tellsInProse(b.Text)...)
		} else {
			tells = append(tells, tellsInCode(b.Text)...)
		}
	}
	return tells
}

// refuseTells refuses wording that gives a variant away. Words that every variant has are allowed.
func (r *validation) refuseTells() {
	if len(r.variants) == 1 {
		return // a lone variant cannot be given away
	}
	report := func(where string, tells []string) {
		slices.Sort(tells)
		for _, tell := range slices.Compact(tells) {
			r.refuse("%s has the tell %q, and the person judges blind: take it out", where, tell)
		}
	}
	for _, field := range [][2]string{{"the question", r.Question}, {`"notes"`, r.Notes}, {`"how"`, r.How}} {
		report(field[0], tellsInProse(field[1]))
		if word := labelWord.FindString(field[1]); word != "" && !r.KeepOrder {
			r.warn("%s says %q, but the labels are shuffled, so that may now be another one", field[0], word)
		}
	}
	all := make([][]string, len(r.variants))
	for i, v := range r.variants {
		all[i] = v.tells()
	}
	inEvery := func(tell string) bool { // then it is part of the subject
		return !slices.ContainsFunc(all, func(tells []string) bool { return !slices.Contains(tells, tell) })
	}
	for i, v := range r.variants {
		report(v.name, slices.DeleteFunc(slices.Clone(all[i]), inEvery))
	}
}
