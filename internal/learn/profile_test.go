package learn

import "testing"

func TestALineMovesWhenItBecomesAWishUnlessThePersonPlacedIt(t *testing.T) {
	old := profileLine{Key: "k", Text: "“be brief”", Line: "- “be brief” (9 times)", Heading: requestsHeading}
	fresh := profileLine{Key: "k", Text: old.Text, Line: old.Line + " — no rule covers it", Heading: wishesHeading}
	before, after := "# Me\n\n"+requestsHeading+"\n\n"+old.Line+"\n", "# Me\n\n"+wishesHeading+"\n\n"+fresh.Line+"\n"
	for text, want := range map[string]string{
		before:                          after,
		before + "- mine\n":             after + "\n" + requestsHeading + "\n\n- mine\n",
		"## Mine\n\n" + old.Line + "\n": "## Mine\n\n" + fresh.Line + "\n",
	} {
		ledger := &ledger{Written: map[string]profileLine{"k": old}}
		if got := ledger.merge(text, []profileLine{fresh}); got != want {
			t.Errorf("from:\n%s\ngot:\n%s\nwant:\n%s", text, got, want)
		}
	}
}
