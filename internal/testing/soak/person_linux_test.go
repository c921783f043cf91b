package soak

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"stet/canon"
)

// A person works in the main checkout, with a terminal and one tab of the judge.
type person struct {
	*soak
	rand           *rand.Rand
	dir            string
	address, token string
	decided        []*question
	rules          []rule // those made by hand
}

type rule struct{ number, text string }

func newPerson(s *soak, r *rand.Rand) *person {
	p := &person{soak: s, rand: r, dir: s.checkouts[0]}
	cmd := s.command(p.dir, "stet", "serve", "--no-open", "--port", "0")
	out, err := cmd.StdoutPipe()
	s.must(errors.Join(err, cmd.Start()))
	s.figures.running(cmd)
	s.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	url, err := bufio.NewReader(out).ReadString('\n')
	s.must(err)
	p.address, p.token, _ = strings.Cut(strings.TrimSpace(url), "/?token=")

	tab, err := http.Get(p.address + "/events?tab=tab&token=" + p.token)
	s.must(err)
	s.Cleanup(func() { _ = tab.Body.Close() })
	go func() { _, _ = io.Copy(io.Discard, tab.Body) }()
	return p
}

// work goes on until the agents have gone, which takes a verdict for each.
func (p *person) work(until time.Time, gone <-chan struct{}) {
	// Every round has each kind of action, so that a short run has them all.
	round := []func(){p.decide, p.decide, p.decide, p.decide, p.addRule, p.addRule, p.editRule, p.removeRule, p.undo}
	for n := 0; ; n++ {
		if n < 2 || time.Now().Before(until) {
			for _, act := range round {
				act()
			}
			p.rand.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
		}
		select {
		case <-gone:
			return
		default:
			p.decide()
		}
	}
}

func (p *person) post(route string, body map[string]any) (string, bool) {
	return p.do("judge "+route, func() (string, error) {
		data, _ := json.Marshal(body)
		reply, err := http.Post(p.address+"/api/"+route+"?token="+p.token, "application/json", bytes.NewReader(data))
		if err != nil {
			return "", err
		}
		defer reply.Body.Close()
		data, err = io.ReadAll(reply.Body)
		if err == nil && reply.StatusCode != http.StatusOK {
			err = fmt.Errorf("%s: %s", reply.Status, data)
		}
		return string(data), err
	})
}

func (p *person) newRule() string { return "Keep the table " + p.ledger.word() + " sorted by name" }

func (p *person) decide() {
	q, _ := p.ledger.anyOpen(p.rand.Int())
	if q == nil {
		time.Sleep(20 * time.Millisecond)
		return
	}
	v := canon.Outcome{ID: q.id, Status: canon.Decided, Verdict: []string{"A", "B"}[p.rand.IntN(2)], Because: p.newRule()}
	body := map[string]any{"id": q.id, "label": v.Verdict, "because": v.Because}
	route := p.rand.IntN(3)
	v.Rule = v.Because
	if route == 2 {
		v.Rule, body["tab"] = p.newRule(), "tab"
	}
	p.ledger.deciding(q, v)

	var out string
	var ok bool
	if route == 0 {
		_, ok = p.stet(p.dir, "decide", q.id, v.Verdict, "--because", v.Because)
	} else {
		out, ok = p.post("decide", body)
	}
	if !ok {
		p.ledger.open(q)
		return
	}
	if route == 2 { // the agent must not hear the first wording
		var seen struct {
			Ruling struct{ ID, DecidedAt string }
		}
		_ = json.Unmarshal([]byte(out), &seen)
		for { // again after a lock timeout
			_, settled := p.post("settle", map[string]any{"id": seen.Ruling.ID, "decidedAt": seen.Ruling.DecidedAt, "text": v.Rule})
			if settled || p.Failed() {
				break
			}
		}
	}
	p.ledger.replace(canon.Rule, q.dir, "", v.Rule)
	p.decided = append(p.decided, q)
}

// undo first waits until the agent has received the verdict, so that only one answer is right for it.
func (p *person) undo() {
	if len(p.decided) == 0 {
		return
	}
	q := takeRandom(p.rand, &p.decided)
	<-q.heard
	if _, ok := p.stet(p.dir, "undo", q.id); ok {
		v, _ := p.ledger.verdictOn(q)
		p.ledger.replace(canon.Rule, q.dir, v.Rule, "")
		p.ledger.open(q)
	}
}

func (p *person) addRule() {
	r, args := rule{text: p.newRule()}, []string{"--globs", area(p.rand.IntN(agents)) + "/**"}
	if p.rand.IntN(4) == 0 {
		args = nil
	}
	if out, ok := p.stet(p.dir, append([]string{"rule", r.text}, args...)...); ok {
		r.number, _, _ = strings.Cut(strings.TrimPrefix(out, "rule "), ":")
		p.rules = append(p.rules, r)
		p.ledger.replace(canon.Rule, p.dir, "", r.text)
	}
}

func (p *person) editRule() {
	if len(p.rules) == 0 {
		return
	}
	r, text := &p.rules[p.rand.IntN(len(p.rules))], p.newRule()
	if _, ok := p.stet(p.dir, "rule", "edit", r.number, text); ok {
		p.ledger.replace(canon.Rule, p.dir, r.text, text)
		r.text = text
	}
}

func (p *person) removeRule() {
	if len(p.rules) == 0 {
		return
	}
	r := takeRandom(p.rand, &p.rules)
	if _, ok := p.stet(p.dir, "rule", "remove", r.number); ok {
		p.ledger.replace(canon.Rule, p.dir, r.text, "")
	}
}

// takeRandom removes and returns a random element.
func takeRandom[T any](r *rand.Rand, list *[]T) T {
	i := r.IntN(len(*list))
	taken := (*list)[i]
	*list = append((*list)[:i], (*list)[i+1:]...)
	return taken
}
