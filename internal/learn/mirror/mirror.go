// Package mirror counts how a person talks to their assistants.
//
// Start with [Summarize]. It uses no model and writes nothing.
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

// A Summary is a history in figures. Except in Sessions, a turn that a resumed
// conversation repeats counts once.
type Summary struct {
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
	Wishes        []Wish         `json:"wishes"` // the repeated ones, most frequent first
	Phrases       []Phrase       `json:"phrases"`
}

// A Session is one file of history.
type Session struct {
	File      string `json:"file"`
	Assistant string `json:"assistant"`
	Typed     int    `json:"typed"`
}

// A message is the part of a turn that the counts need. Whole turns would take too much memory.
type message struct {
	key                     history.Key
	at                      time.Time
	session, assistant      string
	channel                 history.Channel
	correction, interrupted bool
	firstLine               string        // for phrases
	start                   string        // the first wishChars characters, for wishes
	files                   []projectFile // set only for a correction
}

// Summarize reads the history below from, or every assistant's own if from is empty.
// With [history.ErrNoHistory] it also returns an empty summary.
func Summarize(ctx context.Context, from string, warn func(string)) (*Summary, error) {
	files, err := history.Find(from, warn)
	if err != nil {
		return nil, err
	}
	var (
		mu       sync.Mutex
		perFile  []history.FileSummary
		messages []*message
	)
	err = history.Read(ctx, files, warn, func(c history.Conversation) {
		own := make([]*message, len(c.Turns))
		for i, t := range c.Turns {
			own[i] = messageOf(t)
		}
		mu.Lock()
		defer mu.Unlock()
		perFile = append(perFile, c.FileSummary)
		messages = append(messages, own...)
	})
	if err != nil {
		return nil, err
	}
	err = history.CheckFormat(perFile, warn)
	if errors.Is(err, history.ErrFormatMoved) {
		return nil, err
	}
	return summaryOf(perFile, distinct(messages)), err
}

func messageOf(t history.Turn) *message {
	r := &message{
		key: t.Key(), at: t.At, session: t.Session, assistant: t.Assistant, channel: t.Channel,
		correction: sift.IsCorrection(t), interrupted: t.Interrupted, firstLine: firstLine(t.Text), start: strings.Clone(plain.Clip(t.Text, wishChars)),
	}
	if r.correction {
		r.files = projectFiles(t)
	}
	return r
}

// distinct returns each message once, oldest first.
func distinct(messages []*message) []*message {
	slices.SortStableFunc(messages, func(a, b *message) int {
		return cmp.Or(a.at.Compare(b.at), strings.Compare(a.session, b.session))
	})
	seen := make(map[history.Key]bool, len(messages))
	return slices.DeleteFunc(messages, func(r *message) bool {
		repeat := seen[r.key]
		seen[r.key] = true
		return repeat
	})
}

func summaryOf(perFile []history.FileSummary, messages []*message) *Summary {
	p := &Summary{Sessions: []Session{}, Assistants: map[string]int{}, Messages: len(messages)}
	for _, y := range perFile {
		p.Sessions = append(p.Sessions, Session{y.Path, y.Assistant, y.Typed})
	}
	slices.SortFunc(p.Sessions, func(a, b Session) int { return strings.Compare(a.File, b.File) })

	sessions, channels := map[string]bool{}, map[history.Channel]int{}
	for _, r := range messages {
		sessions[r.session] = true
		channels[r.channel]++
		if r.channel == history.Typed {
			p.Assistants[r.assistant]++
		}
		if r.interrupted {
			p.Interruptions++
		}
	}
	p.Conversations = len(sessions)
	p.Corrections = corrections(messages)
	p.Typed, p.Rejections = channels[history.Typed], channels[history.Rejection]
	p.Attached = channels[history.Attached]
	p.Queued = channels[history.Queued]
	p.Answered = channels[history.Answered]

	dated := slices.DeleteFunc(slices.Clone(messages), func(r *message) bool { return r.at.IsZero() })
	if len(dated) > 0 {
		p.First = dated[0].at.Local()
		p.Last = dated[len(dated)-1].at.Local()
	}
	p.Unit, p.Periods = periods(dated)
	p.Wishes = repeatedWishes(messages)
	p.Trend = trend(dated)
	p.Files = arguedFiles(messages)
	p.Phrases = repeatedPhrases(messages)
	return p
}

func corrections(messages []*message) (n int) {
	for _, r := range messages {
		if r.correction {
			n++
		}
	}
	return n
}
