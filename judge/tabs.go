package judge

import (
	"sync"
	"time"
)

// How long a draft verdict is held for a person who may still be wording its rule.
var (
	reloadGrace = 3 * time.Second // once its tab has gone
	typingGrace = 3 * time.Minute // since the last key
)

// tabs knows which pages are open, and holds each one's draft verdict for as
// long as somebody may be wording it.
type tabs struct {
	viewers func(int)
	abandon func(id string)

	mu      sync.Mutex
	streams map[string]int // by tab
	open    int
	drafts  map[string]*draft // by question id
	closed  bool
	ending  sync.WaitGroup // the calls to abandon that close waits for
}

// A draft is a verdict whose rule is still being worded. A waiting agent is held until it ends.
type draft struct {
	tab     string
	release func()
	timer   *time.Timer
}

func newTabs(viewers func(int), abandon func(string)) *tabs {
	return &tabs{viewers: viewers, abandon: abandon, streams: map[string]int{}, drafts: map[string]*draft{}}
}

// count records that a tab's event stream has opened (+1) or closed (-1).
func (t *tabs) count(tab string, change int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.streams[tab] += change
	if t.streams[tab] == 0 {
		delete(t.streams, tab)
	}
	for _, d := range t.drafts {
		if d.tab == tab {
			d.timer.Reset(t.grace(tab))
		}
	}
	t.open += change
	if t.viewers != nil && !t.closed {
		t.viewers(t.open)
	}
}

// grace returns how long a tab's draft may sit untouched.
func (t *tabs) grace(tab string) time.Duration {
	if t.streams[tab] == 0 {
		return reloadGrace
	}
	return typingGrace
}

// hold keeps a tab's draft until it is dropped or expires, and then calls release.
func (t *tabs) hold(tab, id string, release func()) {
	t.drop(id)
	d := &draft{tab: tab, release: release}
	t.mu.Lock()
	t.drafts[id] = d
	d.timer = time.AfterFunc(t.grace(tab), func() { t.expire(id, d) })
	closed := t.closed
	t.mu.Unlock()
	if closed {
		t.expire(id, d)
	}
}

// touch records that the person is still typing.
func (t *tabs) touch(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if d := t.drafts[id]; d != nil {
		d.timer.Reset(t.grace(d.tab))
	}
}

// held returns the id of the question whose rule a tab is wording, or "".
func (t *tabs) held(tab string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id, d := range t.drafts {
		if d.tab == tab {
			return id
		}
	}
	return ""
}

// drop forgets a draft that the caller has settled or undone.
func (t *tabs) drop(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.forget(id)
}

// forget is drop for a caller that holds the lock.
func (t *tabs) forget(id string) {
	if d := t.drafts[id]; d != nil {
		delete(t.drafts, id)
		d.timer.Stop()
		d.release()
	}
}

// expire abandons a draft, unless it has been dropped or replaced.
func (t *tabs) expire(id string, d *draft) {
	t.mu.Lock()
	if t.drafts[id] != d {
		t.mu.Unlock()
		return
	}
	t.forget(id)
	if !t.closed {
		t.ending.Add(1)
		defer t.ending.Done()
	}
	t.mu.Unlock()
	t.abandon(id)
}

// close settles every draft, and returns when that is done.
func (t *tabs) close() {
	t.mu.Lock()
	t.closed = true
	for id := range t.drafts {
		t.forget(id)
		t.ending.Go(func() { t.abandon(id) })
	}
	t.mu.Unlock()
	t.ending.Wait()
}
