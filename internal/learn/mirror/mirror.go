// Package mirror counts how a person talks to their assistants.
//
// Start with [Look]. It uses no model and writes nothing.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"stet/internal/learn/history"
	"stet/internal/learn/sift"
	"stet/internal/plain"
)

// A Portrait is a history in figures. Except in Sessions, a turn that a resumed
// conversation repeats counts once.
type Portrait struct {
	Sessions      []Session      `json:"sessions"` // every file, by path
	Conversations int            `json:"conversations"`
	Typed         int            `json:"typed"`
	Assistants    map[string]int `json:"assistants"` // typed turns, by name
	Rejections    int            `json:"rejections"`
	Attached      int            `json:"attached"`
	Queued        int            `json:"queued"`
	Answered      int            `json:"answered"`
	Messages      int            `json:"messages"`    // the five together
	Corrections   int            `json:"corrections"` // among Messages
	Interruptions int            `json:"interruptions"`
	First         time.Time      `json:"first,omitzero"`
	Last          time.Time      `json:"last,omitzero"`
	Unit          string         `json:"unit"` // of Periods: day, week, month or year
	Periods       []Period       `json:"periods"`
	Trend         Trend          `json:"trend"`
	Files         []File         `json:"files"`
	Wishes        []Wish         `json:"wishes"` // that were repeated, most often first
	Phrases       []Phrase       `json:"phrases"`
}

// A Session is one file of history.
type Session struct {
	File      string `json:"file"`
	Assistant string `json:"assistant"`
	Typed     int    `json:"typed"`
}

// A remark is the little that is kept of a turn.
type remark struct {
	key                     history.Key
	at                      time.Time
	session, assistant      string
	channel                 history.Channel
	correction, interrupted bool
	opening                 string  // of its text
	start                   string  // of its text too, with more lines
	files                   []place // of a correction
}

// Look reads the history below from, or every assistant's own if from is empty.
// With [history.ErrNoHistory] it also returns an empty portrait.
func Look(ctx context.Context, from string, warn func(string)) (*Portrait, error) {
	files, err := history.Find(from, warn)
	if err != nil {
		return nil, err
	}
	var (
		mu      sync.Mutex
		yields  []history.Yield
		remarks []*remark
	)
	err = history.Read(ctx, files, warn, func(c history.Conversation) {
		own := make([]*remark, len(c.Turns))
		for i, t := range c.Turns {
			own[i] = reduce(t)
		}
		mu.Lock()
		defer mu.Unlock()
		yields, remarks = append(yields, c.Yield), append(remarks, own...)
	})
	if err != nil {
		return nil, err
	}
	if err = history.Assess(yields, warn); errors.Is(err, history.ErrFormatMoved) {
		return nil, err
	}
	return portray(yields, distinct(remarks)), err
}

func reduce(t history.Turn) *remark {
	r := &remark{
		key: t.Key(), at: t.At, session: t.Session, assistant: t.Assistant, channel: t.Channel,
		correction: sift.IsCorrection(t), interrupted: t.Interrupted, opening: opening(t.Text), start: strings.Clone(plain.Clip(t.Text, wishChars)),
	}
	if r.correction {
		r.files = places(t)
	}
	return r
}

// distinct returns each remark once, oldest first.
func distinct(remarks []*remark) []*remark {
	slices.SortStableFunc(remarks, func(a, b *remark) int {
		return cmp.Or(a.at.Compare(b.at), strings.Compare(a.session, b.session))
	})
	seen := make(map[history.Key]bool, len(remarks))
	return slices.DeleteFunc(remarks, func(r *remark) bool {
		repeat := seen[r.key]
		seen[r.key] = true
		return repeat
	})
}

func portray(yields []history.Yield, remarks []*remark) *Portrait {
	p := &Portrait{Sessions: []Session{}, Assistants: map[string]int{}, Messages: len(remarks)}
	for _, y := range yields {
		p.Sessions = append(p.Sessions, Session{y.Path, y.Assistant, y.Typed})
	}
	slices.SortFunc(p.Sessions, func(a, b Session) int { return strings.Compare(a.File, b.File) })

	sessions, channels := map[string]bool{}, map[history.Channel]int{}
	for _, r := range remarks {
		sessions[r.session] = true
		channels[r.channel]++
		if r.channel == history.Typed {
			p.Assistants[r.assistant]++
		}
		if r.interrupted {
			p.Interruptions++
		}
	}
	p.Conversations, p.Corrections = len(sessions), corrections(remarks)
	p.Typed, p.Rejections = channels[history.Typed], channels[history.Rejection]
	p.Attached, p.Queued, p.Answered = channels[history.Attached], channels[history.Queued], channels[history.Answered]

	dated := slices.DeleteFunc(slices.Clone(remarks), func(r *remark) bool { return r.at.IsZero() })
	if len(dated) > 0 {
		p.First, p.Last = dated[0].at.Local(), dated[len(dated)-1].at.Local()
	}
	p.Unit, p.Periods = periods(dated)
	p.Wishes = repeatedWishes(remarks)
	p.Trend, p.Files, p.Phrases = trend(dated), arguedFiles(remarks), repeatedPhrases(remarks)
	return p
}

func corrections(remarks []*remark) (n int) {
	for _, r := range remarks {
		if r.correction {
			n++
		}
	}
	return n
}
