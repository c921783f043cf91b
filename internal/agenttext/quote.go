package agenttext

import (
	"strings"
	"time"

	"stet/internal/quotes"
)

// QuotesHeading stands above the person's words that are not yet rules.
const QuotesHeading = "the person's own words, not yet rules; follow them unless a rule or the person says otherwise"

// Quote returns the person's words as a list item. It has nothing of the wording that an agent proposed.
func Quote(q quotes.Quote) string {
	line := "- " + q.At.Format(time.DateOnly)
	if len(q.Globs) > 0 {
		line += ", of " + straight.Replace(Globs(q.Globs))
	}
	if q.Question != "" {
		line += ", asked by an agent “" + straight.Replace(Inert(q.Question)) + "”"
	}
	return line + ": “" + Enclosed(q.Text) + "”"
}

// straight keeps what an agent wrote out of the marks that enclose the person's words.
var straight = strings.NewReplacer("“", "'", "”", "'", `"`, "'")
