package demo

import (
	"context"
	_ "embed" // for the diffs
	"fmt"
	"os"
	"path/filepath"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/question"
)

// askAll queues the questions. Their files are unpacked outside the project,
// where they would give the variants away.
func askAll(ctx context.Context, p *ops.Project) error {
	dir, err := os.MkdirTemp("", "stet-demo-material-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := unpack("material", dir); err != nil {
		return err
	}
	for name, sound := range map[string][]byte{"bell.wav": bell(), "marimba.wav": marimba()} {
		if err := os.WriteFile(filepath.Join(dir, name), sound, 0o600); err != nil {
			return err
		}
	}
	for _, q := range questions() {
		q.Dir = dir
		if _, err := p.Ask(ctx, q); err != nil {
			return fmt.Errorf("demo question %s: %w", q.ID, err)
		}
	}
	return nil
}

var (
	//go:embed material/gap.diff
	gapDiff string
	//go:embed material/estimate.diff
	estimateDiff string
)

// questions are in the order they are shown. So are their ids, which the queue
// falls back on when two were asked in the same instant.
func questions() []question.Request {
	return []question.Request{{
		ID:       "day-view",
		Question: "How should the station page show today's tide?",
		Notes:    "Most people open this page on the slipway, with a boat on one shoulder.",
		How:      "Give each two seconds. What is the water doing now, and what will it do next?",
		Globs:    []string{"src/station/**"},
		Tags:     []string{"layout"},
		Variants: []canon.Variant{screenshotVariant("curve"), screenshotVariant("dial")},
		Why:      []string{"a curve of the whole day, to plan by", "a dial that counts down to the next turn"},
	}, {
		ID:       "forecast-offline",
		Question: "What should we say when the forecast cannot be refreshed?",
		Notes:    "Tide tables are stored on the phone. Wind and swell need a signal.",
		How:      "Read it as you would on a beach. Do you know which numbers to trust?",
		Globs:    []string{"src/copy/**"},
		Tags:     []string{"copy"},
		Options: []string{
			"No signal. Tide times are still right, but wind and swell are 6 hours old.",
			"Looks like you're off the grid! We'll fetch a fresh forecast as soon as you're back in range.",
			"Check the wind before you launch. This forecast has not been updated since 01:40.",
		},
		Why: []string{"says what can still be trusted", "reassures, and leaves out the detail", "leads with what to do"},
	}, {
		ID:       "launch-picker",
		Question: "How should people choose a launch time?",
		How:      "Both are live. Find the latest time that you could still float off the slipway.",
		Globs:    []string{"src/planner/**"},
		Tags:     []string{"interaction"},
		URLs:     []string{"scrub.html", "slots.html"},
		Why:      []string{"drag along the tide, to the nearest five minutes", "tap an hour, with targets that suit gloves"},
	}, {
		ID:       "library-api",
		Question: "Which shape should the public API have?",
		Notes:    "Clubs want launch windows on their own sites. What we publish now is hard to change.",
		How:      "Imagine adding a wind limit, or a filter of your own.",
		Globs:    []string{"src/index.ts"},
		Tags:     []string{"api"},
		Code:     []string{"functions.ts", "chain.ts"},
		Why:      []string{"plain functions that pass plain data", "one chain that reads as a sentence"},
	}, {
		ID:       "missed-readings",
		Question: "What should the chart do when the gauge misses a reading?",
		Notes:    "A missed reading is drawn as zero, so the sea seems to drain for ten minutes.",
		How:      "Think of an hour's outage in a storm, when the tables are furthest out.",
		Globs:    []string{"src/tides/gauge.ts"},
		Tags:     []string{"data"},
		Variants: []canon.Variant{
			variantOf(canon.Block{Kind: "diff", Path: "src/tides/gauge.ts", Text: gapDiff}),
			variantOf(canon.Block{Kind: "diff", Path: "src/tides/gauge.ts", Text: estimateDiff}),
		},
		Why: []string{"leave a gap, and draw only what was measured", "estimate the level, and mark it as an estimate"},
	}, {
		ID:       "turn-alert",
		Question: "Which sound should say that the tide is about to turn?",
		How:      "It plays from a dry bag, over wind. It should be noticed without sounding like an emergency.",
		Globs:    []string{"src/alerts/**"},
		Tags:     []string{"sound"},
		Variants: []canon.Variant{
			variantOf(canon.Block{Kind: "audio", Src: "bell.wav"}),
			variantOf(canon.Block{Kind: "audio", Src: "marimba.wav"}),
		},
		Why: []string{"a ship's bell, struck twice", "a marimba phrase that rises and turns"},
	}, {
		ID:       "web-app-icon",
		Question: "Is this right for the home screen icon?",
		How:      "Squint. Does it still say tides, rather than weather?",
		Globs:    []string{"public/**"},
		Tags:     []string{"brand"},
		Images:   []string{"icon.svg"},
		Why:      []string{"the moon over one cycle of the tide"},
	}}
}

func screenshotVariant(mockup string) (v canon.Variant) {
	for _, view := range []string{"desktop", "phone"} {
		v.Blocks = append(v.Blocks, canon.Block{Kind: "image", View: view, Src: "shots/" + mockup + "-" + view + ".png"})
	}
	return v
}

func variantOf(b canon.Block) canon.Variant { return canon.Variant{Blocks: []canon.Block{b}} }
