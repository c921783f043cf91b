package demo

import (
	"context"

	"stet/internal/ops"
	"stet/internal/question"
)

var rules = []struct{ text, glob, tag string }{
	{"Never call conditions safe: give the numbers and let the paddler judge", "src/**", "copy"},
	{"Make touch targets at least 48 px, because hands are wet and gloved", "src/**/*.tsx", "layout"},
	{"Keep amber for launch windows, and use it for nothing else", "src/{station,planner}/**", "colour"},
}

var notes = []struct{ text, glob string }{
	{"Heights are centimetres above chart datum, and go negative on big spring tides", "src/tides/**"},
	{"The gauge feed omits a missed reading rather than sending null, so match readings by time, never by index", "src/tides/gauge.ts"},
	{"Timers stop while the phone is locked, so an alert has to be set again on visibilitychange", "src/alerts/**"},
}

// addHistory gives the project a past: rules, notes and a verdict that is marked as delivered.
func addHistory(ctx context.Context, p *ops.Project) error {
	for _, r := range rules {
		if _, _, err := p.AddRule(ctx, r.text, []string{r.glob}, []string{r.tag}); err != nil {
			return err
		}
	}
	for _, n := range notes {
		if _, _, err := p.AddNote(ctx, n.text, []string{n.glob}); err != nil {
			return err
		}
	}
	asked, err := p.Ask(ctx, question.Request{
		ID:        "time-format",
		Question:  "How should the time of a tide be written?",
		Globs:     []string{"src/**"},
		Tags:      []string{"copy"},
		Options:   []string{"Low water at 3:35 pm", "Low water at 15:35"},
		Why:       []string{"the 12-hour clock", "the 24-hour clock"},
		KeepOrder: true,
	})
	if err != nil {
		return err
	}
	_, err = p.Decide(ctx, asked.ID, ops.Decision{
		Label:   "B",
		Because: "there are two low waters a day, and mixing up am and pm strands someone",
		Rule:    new("Write times on the 24-hour clock, as printed tide tables do"),
	})
	for _, outcome := range p.Unheard() {
		p.Heard(outcome)
	}
	return err
}
