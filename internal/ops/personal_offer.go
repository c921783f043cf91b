package ops

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/safefile"
	"stet/internal/session"
)

// offered is all that a record holds once the person has been offered a personal rule; see offerPersonal.
const offered = "offered"

// warnElsewhere says where else the person has a rule that they have just made.
func (p *Project) warnElsewhere(rule canon.Entry) {
	if p.store == nil {
		return
	}
	mine := rule.Origin == canon.FromUser
	book := rulebook.Open(p.store)
	if !mine {
		book = book.WithoutProject() // whose own twins were looked for when the rule was added
	}
	all, _ := book.All() // the listings report what cannot be read
	others := slices.DeleteFunc(all.Entries, func(e canon.Entry) bool { return e.ID == rule.ID })
	if i := rulebook.Twin(others, rule); i >= 0 {
		p.warnf("rule %s says the same as rule %s", rule.Ref(), others[i].Ref())
	} else if !mine {
		p.offerPersonal(rule)
	}
}

// offerPersonal suggests, once, a personal rule in place of one made in two
// projects. Its record is a file in the data directory, named by a digest of
// the rule, which lists the projects to look in. Without one there is no offer.
func (p *Project) offerPersonal(rule canon.Entry) {
	personal, err := p.store.Personal()
	if err != nil {
		return
	}
	path := filepath.Join(personal.StateDir(), "made", session.Digest(english.Key(rule.Text)))
	data, _ := safefile.Read(path, 1<<20)
	if string(data) == offered {
		return
	}
	record := []string{p.store.Root()}
	for root := range strings.SplitSeq(string(data), "\n") {
		if !filepath.IsAbs(root) || root == p.store.Root() {
			continue
		}
		other, err := canon.Open(root)
		if err != nil || other.StateDir() == p.store.StateDir() {
			continue
		}
		list, _ := other.Entries(canon.Rule)
		if i := rulebook.Twin(list.Entries, rule); i >= 0 && list.Entries[i].ID != rule.ID {
			p.warnf("you have this rule in %s too; to have it in all your repositories: %s", other.Root(), personalCommand(rule))
			record = []string{offered}
			break
		}
		record = append(record, root)
	}
	if os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, []byte(strings.Join(record, "\n")), 0o600) // a record cut short costs only an offer
	}
}

// personalCommand returns the command that makes a personal copy of a rule.
func personalCommand(rule canon.Entry) string {
	words := []string{"stet rule --user"}
	for _, g := range rule.Globs {
		words = append(words, "--globs="+plain.ShellWord(g))
	}
	for f, value := range rule.Fields().Values() {
		words = append(words, "--"+f.Flag()+"="+plain.ShellWord(value))
	}
	return strings.Join(append(words, "--", plain.ShellWord(strings.TrimSpace(rule.Text+" "+rule.Detail()))), " ")
}
