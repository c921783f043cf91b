package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/safefile"
)

// An OffRule is a pack's or a personal rule that is turned off in this project.
type OffRule struct {
	Ref     string `json:"ref"`
	ID      string `json:"id"`
	Origin  string `json:"origin"`
	Text    string `json:"text"` // empty once the source no longer has the rule
	Because string `json:"because"`
}

// citedAs returns the references that name a rule: by its id, and then by its number.
func citedAs(rule canon.Entry) []string {
	qualifier := rule.Ref()[:strings.IndexByte(rule.Ref(), ':')+1]
	if rule.Text == "" {
		return []string{qualifier + rule.ID}
	}
	return []string{qualifier + rule.ID, qualifier + strconv.Itoa(rule.N)}
}

func offRule(rule canon.Entry, because string) OffRule {
	ref := rule.Ref()
	if rule.Text == "" {
		ref = citedAs(rule)[0]
	}
	return OffRule{ref, rule.ID, rule.Origin, rule.Text, because}
}

// RulesOff lists the rules that are turned off here.
func (p *Project) RulesOff() (list []OffRule) {
	for _, off := range rulebook.Open(p.storeOrEmpty()).Off() {
		list = append(list, offRule(off.Entry, off.Because))
	}
	return list
}

// TurnOff stops a pack's or a personal rule from holding in this project.
func (p *Project) TurnOff(ctx context.Context, ref, because string) (OffRule, error) {
	if err := RefuseCredentials("reason", because); err != nil {
		return OffRule{}, err
	}
	because = plain.Line(because)
	if because == "" || utf8.RuneCountInString(because) > 1000 {
		return OffRule{}, refusef("say why the rule does not hold here, in up to 1,000 characters: --because TEXT")
	}
	rule, err := p.switchRule(ctx, ref, func(file string) error {
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		return safefile.WriteOwn(file, []byte(because+"\n"), 0o666)
	})
	return offRule(rule, because), err
}

// TurnOn undoes [Project.TurnOff].
func (p *Project) TurnOn(ctx context.Context, ref string) (OffRule, error) {
	rule, err := p.switchRule(ctx, ref, os.Remove)
	if errors.Is(err, os.ErrNotExist) {
		p.warnf("rule %s was not off", ref)
		err = nil
	}
	return offRule(rule, ""), err
}

// switchRule finds a rule, whether it is on or off, and calls change with the file that turns it off.
func (p *Project) switchRule(ctx context.Context, ref string, change func(file string) error) (rule canon.Entry, err error) {
	store := p.storeOrEmpty()
	book := rulebook.Open(store)
	all, unread := book.All()
	for _, off := range book.Off() {
		all.Entries = append(all.Entries, off.Entry)
	}
	found := slices.DeleteFunc(all.Entries, func(e canon.Entry) bool { return !slices.Contains(citedAs(e), ref) })
	if len(found) == 0 {
		return rule, cmp.Or(unread, fmt.Errorf("there is no rule %s; name one as PACK:N or me:N, as in: stet rules", ref))
	}
	rule = found[0]
	switch {
	case found[len(found)-1].ID != rule.ID:
		return rule, fmt.Errorf("several rules are %s; name one by its id, as in %s", ref, citedAs(rule)[0])
	case rule.Origin == canon.FromProject:
		return rule, fmt.Errorf("rule %s is this project's own, and is never off; to be rid of it: stet rule remove %[1]s", ref)
	case rule.Origin == canon.FromUser && rulebook.PersonalOffDir() == "":
		return rule, errors.New("there is no home directory to keep this choice in")
	case rule.Origin == canon.FromUser:
		return rule, change(rulebook.OffFile(store, rule))
	case safefile.IsLink(rulebook.OffDir(store)):
		return rule, errors.New(".stet/off is a link, which stet does not follow; remove it")
	}
	return rule, p.update(ctx, store, canon.Rule, func(*canon.Tx) error { return change(rulebook.OffFile(store, rule)) })
}
