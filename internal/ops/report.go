package ops

import (
	"slices"
	"time"

	"stet/canon"
	"stet/internal/rulebook"
	"stet/internal/session"
)

// A Report counts what rules and notes have done in this clone. Its JSON is that of "stet report --json".
type Report struct {
	Since string       `json:"since"` // the first day that it covers; empty if nothing has been logged
	Days  []ReportDay  `json:"days"`  // of all rules
	Rules []RuleReport `json:"rules"`
	Notes []NoteReport `json:"notes"`
	// NeverFired and SaidAgain are ids of rules.
	NeverFired []string    `json:"neverFired"`
	SaidAgain  []string    `json:"saidAgain"`
	Tokens     TokenReport `json:"tokens"`
}

// Counts are how often a rule reached an agent, made a call wait until it was read, and stopped one that broke it.
type Counts struct {
	Delivered int `json:"delivered"`
	Held      int `json:"held"`
	Stopped   int `json:"stopped"`
}

// A ReportDay is a day, in local time, on which something was counted.
type ReportDay struct {
	Date string `json:"date"`
	Counts
}

// A RuleReport is what one rule has done.
type RuleReport struct {
	ID     string   `json:"id"`
	N      int      `json:"n"`
	Ref    string   `json:"ref"`
	Text   string   `json:"text"`
	Globs  []string `json:"globs"`
	Origin string   `json:"origin"`
	Date   string   `json:"date,omitempty"` // on which it was made
	Counts
	SaidAgain   int         `json:"saidAgain"`
	LastUsed    time.Time   `json:"lastUsed,omitzero"`
	LastStopped *Stop       `json:"lastStopped,omitempty"`
	Days        []ReportDay `json:"days"`
}

// A Stop is a call that a rule denied.
type Stop struct {
	At    time.Time `json:"at"`
	Where string    `json:"where"`          // the file or the program
	What  string    `json:"what,omitempty"` // the line or the command
}

// A NoteReport is what one note has done.
type NoteReport struct {
	ID        string    `json:"id"`
	N         int       `json:"n"`
	Text      string    `json:"text"`
	Delivered int       `json:"delivered"`
	LastUsed  time.Time `json:"lastUsed,omitzero"`
}

// A TokenReport sets what stet sent against keeping the same rules in a file that every context loads. All are estimates.
type TokenReport struct {
	Contexts int `json:"contexts"` // that were started; the others are over these alone
	Sent     int `json:"sent"`     // of rules, by the hook; one that a client loads from its own file counts for nothing
	Brief    int `json:"brief"`    // of stet's own opening words
	Resident int `json:"resident"` // each rule once in each context since the day that it was made

}

// Report sums the usage log over the last days, today included, or with 0 over all of it.
func (p *Project) Report(days int) (Report, error) {
	r := Report{Days: []ReportDay{}, Rules: []RuleReport{}, Notes: []NoteReport{}, NeverFired: []string{}, SaidAgain: []string{}}
	store, err := p.Store()
	if err != nil {
		return r, err
	}
	rules, err := rulebook.Open(store).All()
	if err != nil {
		return r, err
	}
	notes, err := store.Entries(canon.Note)
	if err != nil {
		return r, err
	}
	p.warnProblems(slices.Concat(rules.Problems, notes.Problems))

	uses := session.Uses(store.StateDir())
	if days > 0 {
		r.Since = dayOf(time.Now().AddDate(0, 0, 1-days))
		uses = slices.DeleteFunc(uses, func(u session.Use) bool { return dayOf(u.At) < r.Since })
	} else if len(uses) > 0 {
		r.Since = dayOf(uses[0].At)
	}
	byID := map[string][]session.Use{}
	for _, u := range uses {
		byID[u.ID] = append(byID[u.ID], u)
	}

	isRule := map[string]bool{}
	for _, e := range rules.Entries {
		rule := reportRule(e, byID[e.ID])
		r.Rules = append(r.Rules, rule)
		isRule[e.ID] = true
		if rule.Counts == (Counts{}) {
			r.NeverFired = append(r.NeverFired, e.ID)
		}
		if rule.SaidAgain > 0 {
			r.SaidAgain = append(r.SaidAgain, e.ID)
		}
	}
	for _, e := range notes.Entries {
		used := reportRule(e, byID[e.ID])
		r.Notes = append(r.Notes, NoteReport{e.ID, e.N, e.Text, used.Delivered, used.LastUsed})
	}
	uses = slices.DeleteFunc(uses, func(u session.Use) bool { return !isRule[u.ID] && u.Effect != session.Started })
	r.Days = reportRule(canon.Entry{}, uses).Days
	r.Tokens = reportTokens(rules.Entries, uses)
	return r, nil
}

func dayOf(t time.Time) string { return t.Local().Format(time.DateOnly) }

// reportRule sums uses, which come oldest first.
func reportRule(e canon.Entry, uses []session.Use) RuleReport {
	r := RuleReport{ID: e.ID, N: e.N, Ref: e.Ref(), Text: e.Text, Globs: orEmpty(e.Globs), Origin: e.Origin, Date: e.Date, Days: []ReportDay{}}
	for _, u := range uses {
		if u.Effect == session.SaidAgain {
			r.SaidAgain += u.Count
		}
		counted := r.add(u)
		if !counted {
			continue
		}
		if len(r.Days) == 0 || r.Days[len(r.Days)-1].Date != dayOf(u.At) {
			r.Days = append(r.Days, ReportDay{Date: dayOf(u.At)})
		}
		r.Days[len(r.Days)-1].add(u)
		r.LastUsed = u.At
		if u.Effect == session.Stopped {
			r.LastStopped = &Stop{u.At, u.Detail, u.What}
		}
	}
	return r
}

// add counts a use, and reports whether any count rose.
func (c *Counts) add(u session.Use) bool {
	switch u.Effect {
	case session.Delivered:
		c.Delivered += u.Count
	case session.Held:
		c.Held += u.Count
	case session.Stopped:
		c.Stopped += u.Count
	default:
		return false
	}
	return u.Count > 0
}

func reportTokens(rules []canon.Entry, uses []session.Use) (t TokenReport) {
	first := slices.IndexFunc(uses, func(u session.Use) bool { return u.Effect == session.Started })
	if first < 0 {
		return t
	}
	costByDate := map[string]int{}
	for _, e := range rules {
		costByDate[e.Date] += rulebook.Cost(e)
	}
	contextsByDay := map[string]int{}
	for _, u := range uses {
		switch {
		case u.Effect == session.Started:
			t.Contexts += u.Count
			t.Brief += u.Tokens
			contextsByDay[dayOf(u.At)] += u.Count
		case dayOf(u.At) >= dayOf(uses[first].At):
			// Earlier releases logged no starts, so their uses are left out. Days are compared, since old lines are summed by day.
			t.Sent += u.Tokens
		}
	}
	for day, contexts := range contextsByDay {
		for date, cost := range costByDate {
			if _, err := time.Parse(time.DateOnly, date); err != nil || date <= day {
				t.Resident += contexts * cost
			}
		}
	}
	return t
}
