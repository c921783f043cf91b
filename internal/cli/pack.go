package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/pack"
	"stet/internal/plain"
)

var packCommand = command{
	name:    "pack",
	summary: "take another repository's rules, and keep them up to date",
	help: `Usage: stet pack add SOURCE [--name NAME] [--ref REF]
       stet pack update [NAME] [--check | --force] [--ref REF]
       stet pack remove NAME [--force]
       stet pack list [--json]

Copy the rules of a git repository or a folder to .stet/packs/NAME, to be
committed. They hold here as the project's own do, and are cited as NAME:12.
To do without one of them: stet rule off NAME:12 --because TEXT

    --name NAME  what to call the pack (default: the source's last part)
    --ref REF    a branch, tag or full commit id to follow (default: HEAD)
    --check      change nothing, and exit 1 if a pack is behind its source
    --force      discard a hand edit of the copy
    --json       print {packs: [{name, source, ref, commit, digest, state,
                 problem, fix}]}

    $ stet pack add ../house-rules --name house
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		name, ref := flags.String("name", "", ""), flags.String("ref", "", "")
		check, force, asJSON := flags.Bool("check", false, ""), flags.Bool("force", false, ""), flags.Bool("json", false, "")
		return func(ctx context.Context, c *console, args []string) error {
			if len(args) == 0 {
				args = []string{"list"}
			}
			if err := checkPackUsage(flags, args[0], len(args)-1); err != nil {
				return err
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			if args[0] == "list" {
				return c.listPacks(p, *asJSON)
			} else if !*check {
				defer markPersonalAction()
			}
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM) // so that the fetch is cleared away
			defer stop()
			switch args[0] {
			case "add":
				change, err := p.AddPack(ctx, args[1], *name, *ref)
				if err == nil {
					c.printf("added pack %s from %s\n", change.Name, describeSource(change.Now))
					c.printDifferences(change.Differences)
				}
				return err
			case "remove":
				if err = p.RemovePack(ctx, args[1], *force); err == nil {
					c.printf("removed pack %s\n", args[1])
				}
				return err
			}
			how := ops.PackUpdate{Check: *check, Force: *force}
			if flags.Changed("ref") {
				how.Ref = ref
			}
			return c.updatePacks(ctx, p, args[1:], how)
		}
	},
}

func checkPackUsage(flags *pflag.FlagSet, verb string, operands int) (err error) {
	form, known := map[string]struct {
		least, most int
		takes       string
		flags       []string
	}{
		"add":    {1, 1, "one source", []string{"name", "ref"}},
		"update": {0, 1, "at most one name", []string{"check", "force", "ref"}},
		"remove": {1, 1, "one name", []string{"force"}},
		"list":   {0, 0, "no argument", []string{"json"}},
	}[verb]
	switch {
	case !known:
		return usagef("pack is followed by add, update, remove or list")
	case operands < form.least || operands > form.most:
		return usagef("pack %s takes %s", verb, form.takes)
	case flags.Changed("check") && flags.Changed("force"):
		return usagef("give --check or --force, not both")
	case verb == "update" && flags.Changed("ref") && operands == 0:
		return usagef("--ref needs the name of the pack to update")
	}
	flags.Visit(func(f *pflag.Flag) {
		if !slices.Contains(form.flags, f.Name) {
			err = usagef("pack %s does not take --%s", verb, f.Name)
		}
	})
	return err
}

func describeSource(r pack.Record) string {
	if r.Commit == "" {
		return plain.Line(r.Source)
	}
	if r.Ref == r.Commit {
		r.Ref = ""
	}
	return plain.Line(r.Source + " at " + strings.TrimSpace(r.Ref+" "+r.Commit[:min(len(r.Commit), 12)]))
}

func (c *console) listPacks(p *ops.Project, asJSON bool) error {
	packs, err := p.Packs()
	switch {
	case err != nil:
		return err
	case asJSON:
		return c.printJSON(map[string]any{"packs": append([]pack.Pack{}, packs...)})
	case len(packs) == 0:
		c.warnf("no packs yet")
		c.hintf("see: stet help pack")
	}
	for _, one := range packs {
		c.printf("%s  %s\n", c.paint(bold, plain.Line(one.Name)), cmp.Or(describeSource(one.Record), "(no source)"))
		if one.Problem != "" {
			c.printf("    it %s\n    fix: %s\n", one.Problem, one.Fix)
		}
	}
	return nil
}

// updatePacks goes on to the next pack after one that fails.
func (c *console) updatePacks(ctx context.Context, p *ops.Project, names []string, how ops.PackUpdate) error {
	packs, err := p.Packs()
	if len(names) > 0 {
		packs = make([]pack.Pack, 1)
		packs[0], err = p.FindPack(names[0])
	}
	if err != nil {
		return err
	} else if len(packs) == 0 {
		c.warnf("no packs yet")
	}
	behind := false
	for _, old := range packs {
		change, failure := p.UpdatePack(ctx, old, how)
		switch {
		case failure != nil:
			err = errors.Join(err, failure)
			continue
		case !change.Behind && old.State == pack.Intact:
			c.printf("pack %s is up to date\n", old.Name)
		case how.Check:
			behind = true
			c.printf("pack %s is behind %s\n", old.Name, describeSource(change.Now))
		default:
			c.printf("updated pack %s from %s\n", old.Name, describeSource(change.Now))
		}
		c.printDifferences(change.Differences)
	}
	if err == nil && behind {
		c.hintf("run: stet pack update")
		return exitStatus(1)
	}
	return err
}

func (c *console) printDifferences(differences []pack.Difference) {
	show := func(label string, e *canon.Entry) {
		c.printf("%-8s rule %s: %s%s\n", label, e.Ref(), plain.Line(e.Text), c.scopeSuffix(e.Globs, nil))
		const indent = "           "
		if detail := e.Detail(); detail != "" {
			c.printf("%s%s\n", indent, detail)
		}
		c.printFields(indent, e.Fields().Only(field.Term, field.Setting), plain.Text)
	}
	for _, d := range differences {
		switch {
		case d.Old == nil:
			show("added", d.New)
		case d.New == nil:
			show("removed", d.Old)
		default:
			show("reworded", d.New)
			show("  was", d.Old)
		}
	}
}
