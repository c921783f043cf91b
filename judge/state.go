package judge

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// A state is the queue, as one tab sees it.
type state struct {
	Read    int64          `json:"read"` // higher is newer
	Project string         `json:"project"`
	Pending []pendingItem  `json:"pending"`
	Broken  []canon.Broken `json:"broken"`
	Draft   string         `json:"draft"`   // the handle of the verdict that the tab is wording
	Canon   string         `json:"canon"`   // changes when the rules, notes or verdicts do
	Problem string         `json:"problem"` // why the queue cannot be read

	ProjectID string   `json:"projectId"`         // the same after a restart, and in no other project
	Damaged   []string `json:"damaged,omitempty"` // the handles that the broken items had before they broke
}

// A pendingItem is a question or a proposal in the queue.
type pendingItem struct {
	ID       string `json:"id"` // a handle
	Question string `json:"question"`
	Variants int    `json:"variants"`
	Proposal bool   `json:"proposal,omitempty"`
}

func (s *server) state(tab string) state {
	st := state{Read: s.reads.Add(1), Project: filepath.Base(s.store.Root()), Pending: []pendingItem{}, Broken: []canon.Broken{}}
	items, broken, err := s.store.Items(canon.Pending)
	if err != nil {
		st.Problem = err.Error()
	}
	st.Broken = append(st.Broken, broken...)
	st.ProjectID = fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.store.Root())))
	st.Damaged = s.handlesOf(broken)
	for _, it := range items {
		st.Pending = append(st.Pending, pendingItem{s.handle(it), plain.Clip(plain.Line(it.Question), 200), len(it.Variants), it.Proposal != nil})
	}
	if id := s.tabs.held(tab); id != "" {
		if it, status, err := s.store.Item(id); err == nil && status == canon.Decided {
			st.Draft = s.handle(it)
		}
	}
	for _, path := range []string{s.store.File(canon.Rule), s.store.File(canon.Note), s.store.ItemDir(canon.Decided, ""), rulebook.PersonalFile()} {
		if info, err := os.Stat(path); err == nil {
			st.Canon += fmt.Sprintf("%x.%x;", info.ModTime().UnixNano(), info.Size())
		}
	}
	return st
}

func (s *server) handlesOf(broken []canon.Broken) (handles []string) {
	for handle, id := range s.idByHandle.Range {
		if slices.ContainsFunc(broken, func(b canon.Broken) bool { return b.ID == id }) {
			handles = append(handles, handle.(string))
		}
	}
	slices.Sort(handles)
	return handles
}

func (s *server) getState(c *call) (any, error) {
	return s.state(c.URL.Query().Get("tab")), nil
}

// events sends the state, and again whenever it changes. Each open stream counts as an open page.
func (s *server) events(w http.ResponseWriter, r *http.Request) {
	const burst = 40 * time.Millisecond // one write causes several file events, which this gathers
	tab := r.URL.Query().Get("tab")
	s.tabs.count(tab, +1)
	defer s.tabs.count(tab, -1)
	w.Header().Set("Content-Type", "text/event-stream")

	var sent state
	for {
		dirs := []string{s.store.Dir(), s.store.ItemDir(canon.Pending, ""), s.store.ItemDir(canon.Decided, "")}
		for _, b := range sent.Broken { // it may be mended, or only half copied
			dirs = append(dirs, s.store.ItemDir(canon.Pending, b.ID))
		}
		changed := s.watcher.Next(dirs...)
		now := s.state(tab)
		sent.Read = now.Read // it always differs, and is no change
		if !reflect.DeepEqual(now, sent) {
			data, _ := json.Marshal(now)
			fmt.Fprintf(w, "retry: 1000\ndata: %s\n\n", data)
			if http.NewResponseController(w).Flush() != nil {
				return
			}
			sent = now
			if len(now.Broken) > 0 {
				continue // watch those too, before waiting
			}
		}
		select {
		case <-changed:
			time.Sleep(burst)
		case <-r.Context().Done():
			return
		}
	}
}
