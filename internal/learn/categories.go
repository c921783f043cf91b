package learn

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"stet/internal/learn/cluster"
	"stet/internal/learn/history"
	"stet/internal/learn/sift"
	"stet/internal/plain"
	"stet/internal/session"
)

// A Category is something that the person keeps saying.
type Category struct {
	Name          string   `json:"name"`
	Count         int      `json:"count"`
	Quotes        []string `json:"quotes"`
	Conversations int      `json:"conversations"`
	NamedBy       string   `json:"namedBy,omitempty"` // a Brain; otherwise the name is the person's most typical sentence
}

// A category is a [Category] as it is stored.
type category struct {
	Category
	Key        string // stays the same when it is renamed
	Line       string // a Brain's wording for the profile
	Asked      bool   // a Brain has seen it
	Dismissed  bool   // a Brain found no habit in it
	Habit      bool   // its name says how to work, and has not been taken back
	Correcting bool   // most of it is corrections
}

// shown returns the categories, largest first.
func (s *state) shown() []Category {
	shown := []Category{}
	for _, c := range s.ranked() {
		shown = append(shown, c.Category)
	}
	return shown
}

// ranked returns the categories that are worth showing, largest first.
func (s *state) ranked() []*category {
	ranked := slices.DeleteFunc(slices.Clone(s.Categories), func(c *category) bool { return c.Count == 0 || c.Dismissed })
	slices.SortStableFunc(ranked, func(a, b *category) int { return b.Count - a.Count })
	return ranked
}

// categorize builds the model if there is none that fits, and counts the moments against it.
func (r *run) categorize(ctx context.Context) error {
	embedder, err := cluster.NewEmbedder()
	if err != nil {
		return err
	}
	s := r.state
	rebuild := s.Model == nil || r.Rebuild || s.Model.Len() == 0 && s.Stamp != r.stamp
	if !rebuild && !s.Model.Fits(embedder) {
		rebuild = true
		r.Warn("the embedder or the pipeline has changed, so the categories are being rebuilt")
	}
	if !rebuild && s.Stamp == r.stamp {
		return nil
	}
	turns, err := r.turns()
	if err != nil {
		return err
	}
	texts := make([]string, len(turns))
	for i, t := range turns {
		texts[i] = t.Text
	}
	if rebuild {
		if s.Model, err = cluster.Build(ctx, embedder, texts, func(done, total int) { r.Progress("finding categories", done, total) }); err != nil {
			return err
		}
		s.BuiltFrom = len(turns)
		s.Categories = make([]*category, s.Model.Len())
	} else if len(turns) > 3*s.BuiltFrom {
		r.Warn(fmt.Sprintf("the categories come from %d moments, and there are now %d; to find new ones: stet learn --rebuild", s.BuiltFrom, len(turns)))
	}
	members, err := r.members(ctx, embedder, turns, rebuild)
	if err != nil {
		return err
	}
	for i := range s.Categories {
		s.Categories[i] = cmp.Or(s.Categories[i], new(category))
		s.Categories[i].count(i, turns, texts, members)
	}
	s.Stamp = r.stamp
	s.Total = len(turns)
	return nil
}

// A memberCache holds each moment's category, so that only new moments are embedded.
type memberCache struct {
	Model   string
	Members map[string]cluster.Member
}

func (r *run) membersPath() string { return filepath.Join(filepath.Dir(r.state.path), "members.json") }

// members returns the category of each turn.
func (r *run) members(ctx context.Context, embedder cluster.Embedder, turns []history.Turn, rebuild bool) ([]cluster.Member, error) {
	model := fmt.Sprint(r.state.Model.Stamp, r.state.BuiltFrom, r.state.Model.Len())
	var known memberCache
	if rebuild || !r.load(r.membersPath(), &known) || known.Model != model || known.Members == nil {
		known = memberCache{model, make(map[string]cluster.Member, len(turns))}
	}
	members := make([]cluster.Member, len(turns))
	var fresh []int
	var texts []string
	for i, t := range turns {
		var ok bool
		members[i], ok = known.Members[keyOf(t)]
		if !ok {
			fresh = append(fresh, i)
			texts = append(texts, t.Text)
		}
	}
	if len(fresh) == 0 {
		return members, nil
	}
	joined, err := r.state.Model.Join(ctx, embedder, texts)
	if err != nil {
		return nil, err
	}
	for k, i := range fresh {
		members[i], known.Members[keyOf(turns[i])] = joined[k], joined[k]
	}
	return members, r.save(r.membersPath(), known)
}

// count sets the counts and quotes of the category with this index, and names it if it has no name.
func (c *category) count(index int, turns []history.Turn, texts []string, members []cluster.Member) {
	const quotes = 5
	sessions, corrections := map[string]bool{}, 0
	c.Count, c.Quotes = 0, []string{}
	for i, m := range members {
		if m.Category != index {
			continue
		}
		c.Count++
		sessions[turns[i].Session] = true
		if sift.IsCorrection(turns[i]) || sift.Score(turns[i]) > 0.5 {
			corrections++
		}
	}
	c.Conversations = len(sessions)
	c.Correcting = 2*corrections > c.Count
	for _, i := range cluster.Typical(texts, members, index, quotes) {
		c.Quotes = append(c.Quotes, excerpt(texts[i]))
		if c.Name == "" {
			c.Name = plain.Clip(plain.Line(cluster.Sentence(texts[i])), 160)
			c.Key = session.Digest(c.Name)
		}
	}
	c.Habit = (c.Line != "" || sift.IsHabit(c.Name)) && !takenBack(cmp.Or(c.Line, c.Name), turns)
	if c.Name == "" || sift.OnlyAgrees(c.Name) {
		c.Count = 0 // there is nothing to show for it
	}
}

func takenBack(rule string, turns []history.Turn) bool { return !sift.TakenBack(rule, turns).IsZero() }
