package mirror

import (
	"math"
	"time"
)

// MinMessages is the fewest messages of which a share is worth stating.
const MinMessages = 20

const maxPeriods = 10

// A Period is a stretch of time in which something was said.
type Period struct {
	Start       string `json:"start"` // a local date
	Messages    int    `json:"messages"`
	Corrections int    `json:"corrections"`
	AfterGap    bool   `json:"-"` // nothing was said in the period before it
}

// periods groups messages, oldest first, by the finest unit that fits a screen.
func periods(messages []*message) (unit string, list []Period) {
	for _, unit = range []string{"day", "week", "month", "year"} {
		list = []Period{}
		var last time.Time
		for _, r := range messages {
			if start := startOf(unit, r.at.Local()); len(list) == 0 || !start.Equal(last) {
				gap := len(list) > 0 && !startOf(unit, start.AddDate(0, 0, -1)).Equal(last)
				last = start
				list = append(list, Period{Start: start.Format(time.DateOnly), AfterGap: gap})
			}
			p := &list[len(list)-1]
			p.Messages++
			if r.correction {
				p.Corrections++
			}
		}
		if len(list) <= maxPeriods || unit == "month" && len(list) <= 2*maxPeriods {
			break
		}
	}
	return unit, list
}

func startOf(unit string, t time.Time) time.Time {
	year, month, day := t.Date()
	switch unit {
	case "week":
		day -= (int(t.Weekday()) + 6) % 7
	case "month":
		day = 1
	case "year":
		month, day = 1, 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// A Trend compares the share of corrections in the two halves of a history.
type Trend struct {
	Verdict string  `json:"verdict"` // rising, falling, unclear or too little data
	Earlier float64 `json:"earlier"`
	Later   float64 `json:"later"`
}

// Verdicts that claim no change.
const (
	Unclear   = "unclear"
	TooLittle = "too little data"
)

func trend(messages []*message) Trend {
	half := len(messages) / 2
	if half < 2*MinMessages {
		return Trend{Verdict: TooLittle}
	}
	share := func(of []*message) float64 { return float64(corrections(of)) / float64(len(of)) }
	t := Trend{Unclear, share(messages[:half]), share(messages[half:])}
	// Three standard errors rather than two, since corrections come in runs.
	all := share(messages)
	switch margin := 3 * math.Sqrt(all*(1-all)*2/float64(half)); {
	case t.Later-t.Earlier > margin:
		t.Verdict = "rising"
	case t.Earlier-t.Later > margin:
		t.Verdict = "falling"
	}
	return t
}
