package mirror

import (
	"cmp"
	"slices"

	"stet/internal/learn/history"
	"stet/internal/learn/sift"
)

const (
	wishChars = 600 // only so much of each message is ranked
	maxWishes = 8
)

// A Wish is a standing preference that the person stated in several conversations.
type Wish struct {
	Text          string   `json:"text"`     // its best-ranked wording
	Wordings      []string `json:"wordings"` // the first few, oldest first
	Count         int      `json:"count"`    // of messages
	Conversations int      `json:"conversations"`
	Rule          string   `json:"rule,omitempty"` // the number of a rule that covers it
}

// Repeated returns the wishes that the most conversations had, less those that were taken back.
func Repeated(turns []history.Turn, found []sift.Wish) []Wish {
	const wordings = 8
	found = slices.Clone(found)
	slices.SortStableFunc(found, func(a, b sift.Wish) int {
		return cmp.Or(b.Conversations-a.Conversations, len(b.Occurrences)-len(a.Occurrences))
	})
	wishes := []Wish{}
	for _, w := range found {
		if w.Conversations < 2 || len(wishes) == maxWishes {
			break
		}
		if !sift.TakenBack(w.Text, turns).IsZero() {
			continue
		}
		wish := Wish{Text: w.Text, Count: len(w.Occurrences), Conversations: w.Conversations}
		for _, said := range w.Occurrences {
			if len(wish.Wordings) < wordings && !slices.Contains(wish.Wordings, said.Text) {
				wish.Wordings = append(wish.Wordings, said.Text)
			}
		}
		wishes = append(wishes, wish)
	}
	return wishes
}

func repeatedWishes(messages []*message) []Wish {
	var turns []history.Turn
	for _, r := range messages[max(0, len(messages)-recentMessages):] {
		turns = append(turns, history.Turn{Text: r.start, Session: r.session, At: r.at, Channel: r.channel, Interrupted: r.interrupted})
	}
	ranking, _ := sift.Rank(turns, sift.RankOptions{}) // only an encoder can fail
	return Repeated(turns, ranking.Wishes)
}
