package learn

import (
	"fmt"
	"testing"

	"stet/internal/learn/history"
)

func TestABrainsWordingStandsForTheWishWhicheverTurnItQuotes(t *testing.T) {
	const wish = "Keep your answers short."
	var turns []history.Turn
	var all []int
	for i := range 9 {
		turns, all = append(turns, history.Turn{ID: fmt.Sprint(i), Text: wish}), append(all, i)
	}
	turns[8].Text += " Never use floats for money."
	own := draftOf(wish, nil, turns, all)
	own.User = true
	for _, c := range []struct {
		worded   draft
		personal bool
		offered  int
	}{
		{draftOf("Be brief", nil, turns, []int{0}), true, 1},
		{draftOf("Be brief", []string{"**/*.md"}, turns, []int{0}), true, 1},
		{draftOf("Be brief", []string{"web/**"}, turns, []int{0}), false, 1},
		{draftOf("Never use floats for money", nil, turns, []int{8}), false, 2},
	} {
		f := findings{OwnWords: []draft{own}, Worded: []draft{c.worded}}
		if personal, offered := f.isPersonal(c.worded), len(f.drafts()); personal != c.personal || offered != c.offered {
			t.Errorf("%q for %v: personal is %v, with %d drafts", c.worded.Text, c.worded.Globs, personal, offered)
		}
	}
}
