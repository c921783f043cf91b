package sift

import (
	"cmp"
	"iter"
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
	claim
	firm     firmness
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

// A hearing is a sentence's claim, with its wording if it states a rule.
type hearing struct {
	claim
	text string
	firm firmness
}

// hearings yields the claims of those sentences of t whose text is wanted.
func hearings(t history.Turn, wanted func(string) bool) iter.Seq[hearing] {
	return func(yield func(hearing) bool) {
		sp := parse(t.Text)
		if sp.headings > 0 || sp.words > maxBrief {
			return
		}
		for i, s := range sp.sentences {
			if !wanted(s.text) {
				continue
			}
			var h hearing
			h.claim = claimOf(s)
			if h.text, h.firm = ruleIn(s, t.Channel == history.Rejection); h.firm != noRule && h.stance <= ruling {
				h.claim = ruleClaim(h.text)
			}
			if h.firm != noRule && disowned(sp.sentences, i) {
				continue
			}
			if h.stance != noStance && ownAndWhole(sp.sentences, i) && !yield(h) {
				return
			}
		}
	}
}

func (p *pool) hear(index int, t history.Turn) {
	for h := range hearings(t, func(string) bool { return true }) {
		var same *candidate
		for _, old := range p.related(h.gist) {
			if h.stance == ruling && h.repeats(old.claim) {
				same = old
			} else if h.cancels(old.claim) {
				old.reversed = true
			}
		}
		if h.firm != noRule {
			p.add(&candidate{Draft: Draft{Text: h.text, Score: Score(t)}, firm: h.firm, claim: ruleClaim(h.text)}, same, index, t.Session)
		}
	}
}

// add counts c as evidence for same, or with none as a new candidate.
func (p *pool) add(c, same *candidate, index int, session string) {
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

// related returns the standing candidates that share a topic with g, in a fixed order.
func (p *pool) related(g gist) []*candidate {
	var found []*candidate
	for _, s := range g.topics() {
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

// disowned reports whether the rest of the turn shows sentence i to be
// mentioned and not meant: another's words, a joke, or text to work on.
func disowned(sentences []sentence, i int) bool {
	for j, s := range sentences {
		words := s.words
		text := hasWord(words, "rule", "rules", "line", "sentence", "instruction", "advice", "motto", "saying") || read(words).cues.has(memory)
		switch {
		case j >= i && (hasWord(words, "kidding", "joking", "jk", "sarcasm") || strings.HasSuffix(s.text, " /s")),
			j < i && attributes(words),
			j != i && text && hasWord(words, "remove", "delete", "drop", "reword", "rewrite", "translate", "had", "outdated", "obsolete"),
			j > i && hasWord(words, "nonsense", "disagree", "rubbish", "supposedly", "apparently"),
			j > i && oneOf(words[0].text, "what", "whats", "who", "is", "where", "do", "does") && hasWord(words, "mean", "means", "true", "wrote", "agree", "advice"),
			j == i+1 && hasWord(words, "thats", "that") && !hasWord(words, "i") && attributes(words):
			return true
		}
	}
	return false
}

// attributes reports whether words bring in what somebody else said.
func attributes(words []word) bool {
	for i, w := range words {
		if oneOf(w.text, "said", "says", "say", "wrote", "writes", "printed", "prints", "told", "tells", "reads", "claims", "suggests", "suggested", "recommends", "insists", "warns", "warned", "commented") &&
			i > 0 && !hasWord(words[max(0, i-2):i], "i", "ive", "we") {
			return true
		}
	}
	return hasWord(words, "according") || hasWord(words, "found", "saw", "read", "got", "copied") && hasWord(words, "this")
}
