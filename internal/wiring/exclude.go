package wiring

import (
	"context"
	"strings"

	"stet/internal/git"
)

// exclusion returns the lines for git's info/exclude. They go at its top, where they need no line end before them.
func exclusion(name string) string {
	return "# Added by stet: these settings are for this machine only.\n**/" + name + "\n"
}

// excludeFromGit keeps the file called name, in each of dirs, out of git status.
func (p *Plan) excludeFromGit(ctx context.Context, name string, dirs []string) error {
	needed := false
	for _, dir := range dirs {
		_, err := git.Run(ctx, dir, "check-ignore", "--quiet", "--no-index", "--", name)
		needed = needed || err != nil
	}
	if !needed || p.repo.exclude == "" {
		return nil
	}
	f, err := p.open(p.repo.exclude)
	if err != nil || strings.Contains(f.new.text, exclusion(name)) {
		return err
	}
	if f.new.text == "" {
		f.noteEmpty()
	}
	f.new = contents{exclusion(name) + f.new.text, true}
	return nil
}

// dropGitExclusion is the inverse of [Plan.excludeFromGit].
func (p *Plan) dropGitExclusion(name string) error {
	if p.repo.exclude == "" {
		return nil
	}
	f, err := p.open(p.repo.exclude)
	if err != nil {
		return err
	}
	before := f.new.text
	f.new.text = strings.Replace(before, exclusion(name), "", 1)
	if before != "" && f.new.text == "" {
		f.restoreEmpty("")
		f.new.text = ""
	}
	return nil
}

// adviseOnCommitting says whether to commit f, which its checkout calls name. One that stet
// made, with a path in it, is hidden from git.
func (p *Plan) adviseOnCommitting(ctx context.Context, f *file, name string, hasPath bool) error {
	const share = "to share it, put stet on PATH and wire again with --project"
	switch {
	case p.repo.main == "":
		return nil
	case !hasPath:
		if f.new != f.old {
			p.Shareable = append(p.Shareable, f.name)
		}
		return p.dropGitExclusion(name)
	case f.new == f.old:
		return nil
	case !f.old.exists && !tracked(ctx, f.path):
		p.Notes = append(p.Notes, f.name+" has a path on this machine, so git ignores it; "+share)
		return p.excludeFromGit(ctx, name, []string{p.root})
	}
	p.Notes = append(p.Notes, f.name+" now has a path on this machine, so do not commit that; "+share)
	return nil
}
