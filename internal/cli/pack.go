package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/pack"
	"stet/internal/plain"
)

var packCommand = command{
	name:    "pack",
	summary: "use another repository's rules, and keep them up to date",
	about: `A pack is a copy of the rules of a git repository or a folder, kept in
.stet/packs/NAME for you to commit. Its rules hold here as the project's own do,
and are cited as NAME:12.`,
	example: `stet pack add ../house-rules --name house`,
	setup: func(flags *flagSet) runFunc {
		o := &packOptions{flags: flags}
		bind(flags, &o.name, "name", nameOperand, "with add: what to call the pack, instead of the last part of SOURCE")
		bind(flags, &o.ref, "ref", gitRefOperand, "with add or update: a branch, tag or full commit id to follow, instead of HEAD")
		bind(flags, &o.check, "check", noValue, "with update: change nothing, and exit 1 if a pack is behind its source")
		bind(flags, &o.force, "force", noValue, "with update or remove: discard hand edits")
		bind(flags, &o.asJSON, "json", noValue, "with list: print {packs: [{name, source, ref, commit, digest, state, problem, fix}]}")
		list := subcommand{name: "list", summary: "show the packs; this is the default", flags: []string{"json"}, run: o.list}
		flags.subcommand(subcommand{name: "add", args: []operand{{name: "SOURCE", complete: fileNames}}, summary: "copy a pack", flags: []string{"name", "ref"}, run: o.add})
		flags.subcommand(subcommand{name: "update", args: []operand{nameOperand.orNone()}, summary: "copy one pack again, or all, and show what changed", flags: []string{"check", "force", "ref"}, run: o.update})
		flags.subcommand(subcommand{name: "remove", args: []operand{nameOperand}, summary: "delete a pack", flags: []string{"force"}, run: o.remove})
		flags.subcommand(list)
		return func(ctx context.Context, c *console, args []string) error {
			if len(args) > 0 {
				return flags.unknownSubcommand(args[0])
			}
			if err := flags.refuseOtherFlags(list); err != nil {
				return err
			}
			return o.list(ctx, c, nil)
		}
	},
}

// packOptions are the flags of stet pack.
type packOptions struct {
	flags                *flagSet
	name, ref            string
	check, force, asJSON bool
}

// change runs a subcommand that may fetch, so that Ctrl-C clears the fetch away.
func (o *packOptions) change(ctx context.Context, c *console, run func(context.Context, *ops.Project) error) error {
	p, err := c.project()
	if err != nil {
		return err
	}
	if !o.check {
		defer markPersonalAction()
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return run(ctx, p)
}

func (o *packOptions) add(ctx context.Context, c *console, args []string) error {
	if len(args) != 1 {
		return usagef("pack add takes one source")
	}
	return o.change(ctx, c, func(ctx context.Context, p *ops.Project) error {
		change, err := p.AddPack(ctx, args[0], o.name, o.ref)
		if err == nil {
			c.printf("added pack %s from %s\n", change.Name, describeSource(change.Now))
			c.printDifferences(change.Differences)
		}
		return err
	})
}

func (o *packOptions) update(ctx context.Context, c *console, args []string) error {
	switch {
	case len(args) > 1:
		return usagef("pack update takes at most one name")
	case o.flags.Changed("check") && o.flags.Changed("force"):
		return usagef("give --check or --force, not both")
	case o.flags.Changed("ref") && len(args) == 0:
		return usagef("--ref needs the name of the pack to update")
	}
	how := ops.PackUpdate{Check: o.check, Force: o.force}
	if o.flags.Changed("ref") {
		how.Ref = &o.ref
	}
	return o.change(ctx, c, func(ctx context.Context, p *ops.Project) error { return c.updatePacks(ctx, p, args, how) })
}

func (o *packOptions) remove(ctx context.Context, c *console, args []string) error {
	if len(args) != 1 {
		return usagef("pack remove takes one name")
	}
	return o.change(ctx, c, func(ctx context.Context, p *ops.Project) error {
		err := p.RemovePack(ctx, args[0], o.force)
		if err == nil {
			c.printf("removed pack %s\n", args[0])
		}
		return err
	})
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

func (o *packOptions) list(_ context.Context, c *console, args []string) error {
	if len(args) > 0 {
		return usagef("pack list takes no argument")
	}
	p, err := c.project()
	if err != nil {
		return err
	}
	packs, err := p.Packs()
	switch {
	case err != nil:
		return err
	case o.asJSON:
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
