package sift

import (
	"cmp"
	"slices"
	"strings"

	"stet/internal/learn/history"
)

// A Draft is a rule in the person's own words, for them to accept or reject.
type Draft struct {
	Text     string
	Globs    []string
	Evidence []int // indexes of turns, oldest first
	Score    float64
}

// maxBrief is the length in words beyond which a turn is a task's specification,
// whose "always" and "never" are about that task.
const maxBrief = 120

type candidate struct {
	Draft
	firm     firmness
	gist     gist
	purpose  string
	sessions map[string]bool
	reversed bool
}

// Drafts returns at most limit rules that turns plainly state, best first. An
// instruction that could have been for one task must come in two conversations,
// and one that the person later contradicted is left out.
func Drafts(turns []history.Turn, root string, limit int) []Draft {
	order := make([]int, len(turns))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return turns[a].At.Compare(turns[b].At) })
	p := pool{byStem: map[string][]*candidate{}}
	for _, i := range order {
		p.hear(i, turns[i])
	}
	var drafts []Draft
	for _, c := range p.all {
		if !c.reversed && (c.firm == plain || len(c.sessions) > 1) {
			c.Score = 1 - (1-c.Score)/float64(len(c.Evidence))
			drafts = append(drafts, c.Draft)
		}
	}
	slices.SortStableFunc(drafts, func(a, b Draft) int { return cmp.Compare(b.Score, a.Score) })
	drafts = drafts[:max(0, min(limit, len(drafts)))]
	for i := range drafts {
		d := &drafts[i]
		d.Globs = scopeOf([]string{d.Text}, turns, d.Evidence, root)
	}
	return drafts
}

// A pool holds the candidates heard so far.
type pool struct {
	all    []*candidate
	byStem map[string][]*candidate
}

// maxRelated bounds how many of the latest candidates one stem brings up.
const maxRelated = 32

func (p *pool) hear(index int, t history.Turn) {
	sp := parse(t.Text)
	if sp.headings > 0 || sp.words > maxBrief {
		return
	}
	for i, s := range sp.sentences {
		text, firm := ruleIn(s, t.Channel == history.Rejection)
		if firm != noRule && !ownAndWhole(sp.sentences, i) {
			continue
		}
		if firm == noRule {
			// It makes no rule, but may take one back.
			if r := read(s.words); len(p.all) > 0 && !s.question && !r.cues.has(oneOff) && (r.commands || r.cues.has(deontic|standing|taste|approval) || permits(s.words)) {
				g := gistOf(s.words)
				for _, c := range p.related(g) {
					c.reversed = c.reversed || g.reverses(c.gist)
				}
			}
			continue
		}
		var rule speech
		rule.addLine(text)
		words := rule.sentences[0].words
		p.add(&candidate{Draft: Draft{Text: text, Score: Score(t)}, firm: firm, gist: gistOf(words), purpose: purposeOf(words)}, index, t.Session)
	}
}

func (p *pool) add(c *candidate, index int, session string) {
	var same *candidate
	for _, old := range p.related(c.gist) {
		switch {
		case c.gist.restates(old.gist) && old.gist.restates(c.gist) && !replaces(c.gist, old.gist):
			same = old
		case c.gist.reverses(old.gist), c.purpose != "" && c.purpose == old.purpose:
			old.reversed = true
		}
	}
	if same == nil {
		same, c.sessions = c, map[string]bool{}
		p.all = append(p.all, c)
		for s := range c.gist {
			p.byStem[s] = append(p.byStem[s], c)
		}
	} else if c.firm >= same.firm {
		same.Text, same.firm = c.Text, c.firm
	}
	same.Score = max(same.Score, c.Score)
	same.sessions[session] = true
	if n := len(same.Evidence); n == 0 || same.Evidence[n-1] != index {
		same.Evidence = append(same.Evidence, index)
	}
}

// related returns the standing candidates that share a stem with g, in a fixed order.
func (p *pool) related(g gist) []*candidate {
	var found []*candidate
	for s := range g {
		list := p.byStem[s]
		for _, c := range list[max(0, len(list)-maxRelated):] {
			if !c.reversed {
				found = append(found, c)
			}
		}
	}
	slices.SortFunc(found, func(a, b *candidate) int {
		return cmp.Or(a.Evidence[0]-b.Evidence[0], strings.Compare(a.Text, b.Text))
	})
	return slices.Compact(found)
}

// reverses reports whether g takes the other side on what rule is about.
func (g gist) reverses(rule gist) bool {
	agree, differ := g.compare(rule)
	shared := agree + differ
	return differ > 0 && (shared*3 >= len(rule)*2 || shared == len(g) && shared*2 >= len(rule))
}

// replaces reports whether each gist has a stem that the other lacks.
func replaces(a, b gist) bool {
	agree, _ := a.compare(b)
	return agree < len(a) && agree < len(b)
}

// purposeOf returns the Y of "use X for Y", which only one X can fill.
func purposeOf(words []word) string {
	if !oneOf(words[0].text, "use", "prefer") && (words[0].text != "always" || words[1].text != "use") {
		return ""
	}
	at := slices.IndexFunc(words, func(w word) bool { return w.text == "for" })
	if at < 0 {
		return ""
	}
	var stems []string
	for _, w := range words[at+1:] {
		stems = append(stems, stem(w.text))
	}
	return strings.Join(stems, " ")
}

func permits(words []word) bool {
	return slices.ContainsFunc(words, func(w word) bool { return oneOf(w.text, "can", "may", "fine", "allowed", "free") })
}

// ownAndWhole reports whether sentence i is neither an item under a heading or
// a quotation, nor narrowed by its neighbours.
func ownAndWhole(sentences []sentence, i int) bool {
	for j, s := range sentences {
		r := read(s.words)
		switch {
		case r.cues.has(oneOff),
			j < i && strings.HasSuffix(s.text, ":") && !r.cues.has(standing|record|memory),
			j == i+1 && oneOf(s.words[0].text, "unless", "except", "but", "only", "or", "actually", "scratch", "wait"):
			return false
		}
	}
	return true
}
