package wiring

import (
	"slices"

	"stet/internal/client"
)

// Settings hold hooks as {"hooks": {EVENT: [{"matcher": …, "hooks": [CALL]}]}}.
var hooksKey = jsonPath{"hooks"}

// hookTimeout, in seconds, replaces defaults of up to ten minutes.
const hookTimeout = 10

type hookGroup struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []call `json:"hooks"`
}

// A hook is one of stet's hooks, as found in a document.
type hook struct {
	call
	doc *document
	at  jsonPath
	client.Trigger
}

// hooks returns stet's hooks in file order.
func (d *document) hooks() []hook {
	var found []hook
	events := items(d.find(hooksKey))
	for i, event := range events {
		name, named := event.step.(string)
		if !named || index(events, name) != i {
			continue
		}
		for _, group := range items(event.value) {
			groupAt := hooksKey.with(name, group.step)
			for _, at := range d.handlers(groupAt) {
				if c := get[call](d, at); (c.Type == "command" || d.Flat && c.Type == "") && c.isHook() {
					found = append(found, hook{c, d, at, client.TriggerOf(name, d.object(groupAt), d.object(at))})
				}
			}
		}
	}
	return found
}

// handlers returns the path of each call in a group.
func (d *document) handlers(group jsonPath) []jsonPath {
	if d.Flat {
		return []jsonPath{group}
	}
	var places []jsonPath
	for _, handler := range items(d.find(group.with("hooks"))) {
		places = append(places, group.with("hooks", handler.step))
	}
	return places
}

// everyHandler returns the path of each call, stet's or not, in file order.
func (d *document) everyHandler() (places []jsonPath) {
	for _, event := range items(d.find(hooksKey)) {
		for _, group := range items(event.value) {
			places = append(places, d.handlers(hooksKey.with(event.step, group.step))...)
		}
	}
	return places
}

// group returns the path of the entry in its event's list that holds h.
func (h hook) group() jsonPath { return h.at[:len(hooksKey)+2] }

func (h hook) isAlone() bool { return len(h.doc.handlers(h.group())) == 1 }

// A wantedHook is what one event should be wired to.
type wantedHook struct {
	event, matcher string
	call           call
}

func (w wantedHook) satisfiedBy(h hook) bool {
	return h.Event == w.event && h.same(w.call) && h.Covers(w.matcher)
}

// entry returns what goes in the event's list.
func (d *document) entry(w wantedHook) any {
	if !d.Flat {
		return hookGroup{w.matcher, []call{w.call}}
	}
	return struct {
		call
		Matcher string `json:"matcher,omitempty"`
	}{w.call, w.matcher}
}

// setHooks leaves the document with one hook for each of wanted, and no other
// of stet's. A hook that does the job already is not touched.
func (d *document) setHooks(wanted []wantedHook) {
	// Adding comes first, so that a list which is only being renewed never
	// becomes empty and keeps its position.
	for _, w := range wanted {
		if !slices.ContainsFunc(d.hooks(), w.satisfiedBy) {
			d.push(hooksKey.with(w.event), d.entry(w))
		}
	}
	hooks := d.hooks()
	for _, w := range wanted {
		i := slices.IndexFunc(hooks, w.satisfiedBy)
		hooks = slices.Delete(hooks, i, i+1)
	}
	for _, h := range slices.Backward(hooks) { // backward keeps the earlier indexes true
		if h.isAlone() {
			d.delete(h.group())
		} else {
			d.delete(h.at)
		}
	}
}
