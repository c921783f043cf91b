package learn

import "testing"

func TestALineMovesWhenItBecomesAWishUnlessThePersonPlacedIt(t *testing.T) {
	old := written{Key: "k", Text: "“be brief”", Line: "- “be brief” (9 times)", Heading: asking}
	fresh := written{Key: "k", Text: old.Text, Line: old.Line + " — no rule covers it", Heading: wishing}
	before, after := "# Me\n\n"+asking+"\n\n"+old.Line+"\n", "# Me\n\n"+wishing+"\n\n"+fresh.Line+"\n"
	for text, want := range map[string]string{
		before:                          after,
		before + "- mine\n":             after + "\n" + asking + "\n\n- mine\n",
		"## Mine\n\n" + old.Line + "\n": "## Mine\n\n" + fresh.Line + "\n",
	} {
		book := &ledger{Written: map[string]written{"k": old}}
		if got := book.merge(text, []written{fresh}); got != want {
			t.Errorf("from:\n%s\ngot:\n%s\nwant:\n%s", text, got, want)
		}
	}
}
