package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/ops"
	"stet/internal/question"
	"stet/internal/question/shots"
)

var askCommand = command{
	name:    "ask",
	summary: "put variants to a person, to judge blind",
	help: `Usage: stet ask QUESTION TEXT TEXT... [flags]
       stet ask QUESTION (--url URL | --image FILE | --code FILE)... [flags]
       stet ask [flags] < item.json

Queue a question and print its id. The variants are shuffled, and a person
judges them blind, so do not hint at a favourite. Asking an open question again
prints the same id. For the form of item.json, see: stet schema

Variants, up to 8 of one kind:
    --url URL          a page: an http(s) address or an HTML file
    --views LIST       show the pages as screenshots, such as desktop,mobile
    --settle MS        with --views; for both, see: stet help capture
    --image FILE       a picture
    --code FILE        a source file
    --why TEXT         what each one is, in order; shown after the verdict
    --shuffle=false    keep their order

The question:
    --globs GLOB       paths to claim until the verdict, and its rule's scope
    --tag TAG          a tag for that rule
    --notes TEXT       background for the person
    --how TEXT         what the person should look at
    --id ID            instead of one made from the question

The answer:
    --wait             go on as stet await does
    --timeout SECONDS  the same, but give up after this long
    --json             print what stet await --json does

    $ stet ask "What should the button say?" "Save" "Keep changes" --globs 'web/**'
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		a := &asking{awaiting: newAwaiting(flags), shooting: newShooting(flags)}
		for name, list := range map[string]*[]string{
			"url": &a.req.URLs, "image": &a.req.Images, "code": &a.req.Code,
			"why": &a.req.Why, "globs": &a.req.Globs, "tag": &a.req.Tags,
		} {
			flags.StringArrayVar(list, name, nil, "")
		}
		flags.StringVar(&a.req.ID, "id", "", "")
		flags.StringVar(&a.req.Notes, "notes", "", "")
		flags.StringVar(&a.req.How, "how", "", "")
		flags.BoolVar(&a.shuffle, "shuffle", true, "")
		flags.BoolVar(&a.wait, "wait", false, "")
		return a.run
	},
}

type asking struct {
	*awaiting
	*shooting
	req           question.Request
	shuffle, wait bool
}

func (a *asking) run(ctx context.Context, c *console, args []string) error {
	if err := a.check(); err != nil {
		return err
	}
	opts, err := a.options(c)
	if err != nil {
		return err
	}
	if len(opts.Views) > 0 && len(a.req.URLs) == 0 {
		return usagef("--views needs pages to capture: give each with --url")
	}
	req, err := a.request(c, args)
	if err != nil {
		return err
	}
	p, err := c.project()
	if err != nil {
		return err
	}
	var asked ops.Asked
	if len(opts.Views) == 0 {
		asked, err = p.Ask(ctx, req)
	} else {
		err = withBrowser(ctx, c, func(ctx context.Context) (err error) {
			asked, err = shots.Ask(ctx, p, req, opts)
			return err
		})
	}
	if _, refused := errors.AsType[question.Refusal](err); refused && len(args) == 0 {
		return withHint(err, schemaHint)
	} else if refused {
		return withHint(err, "put that right and ask again; see: stet help ask")
	} else if err != nil {
		return err
	}
	if !a.asJSON {
		c.printf("%s\n", asked.ID)
	}
	c.warnf("%s", asked.Summary())
	if a.wait || a.limited() {
		return a.await(ctx, c, p, asked.ID)
	}
	c.hintf("%s", agenttext.WhileAsked(asked.ID, p.Typing()))
	if a.asJSON {
		return c.printJSON(p.Verdict(canon.Outcome{ID: asked.ID, Status: canon.Pending}))
	}
	return nil
}

const schemaHint = "see the format, with an example: stet schema"

// request joins the flags to the arguments or, if there are none, to the item on stdin.
func (a *asking) request(c *console, args []string) (question.Request, error) {
	req := a.req
	req.KeepOrder = !a.shuffle
	flagged := len(req.URLs)+len(req.Images)+len(req.Code) > 0
	switch {
	case len(args) == 1 && !flagged:
		return req, usagef("the question needs variants to choose between")
	case len(args) > 0:
		req.Question, req.Options = args[0], args[1:]
		return req, spilledGlob(req.Globs, req.Options)
	case flagged || isTerminal(c.stdin):
		return req, usagef("%w", question.ErrNoInput)
	}
	item, err := question.Parse(c.stdin)
	if errors.Is(err, question.ErrNoInput) {
		return req, usagef("%w", err)
	}
	req.Question, req.Variants, req.Map = item.Question, item.Variants, item.Map
	req.ID, req.Notes, req.How = cmp.Or(req.ID, item.ID), cmp.Or(req.Notes, item.Notes), cmp.Or(req.How, item.How)
	req.Globs, req.Tags = slices.Concat(item.Globs, req.Globs), slices.Concat(item.Tags, req.Tags)
	return req, withHint(err, schemaHint)
}

// spilledGlob catches --globs src/*, which the shell turns into one glob and
// more variants: some variants are then files, as the glob is.
func spilledGlob(globs, options []string) error {
	isFile := func(name string) bool {
		_, err := os.Lstat(name)
		return err == nil
	}
	if !slices.ContainsFunc(globs, isFile) || !slices.ContainsFunc(options, func(o string) bool { return !isFile(o) }) {
		return nil
	}
	if i := slices.IndexFunc(options, func(o string) bool { return strings.ContainsAny(o, "./") && isFile(o) }); i >= 0 {
		return withHint(usagef("%q would be a variant, but it looks like part of a glob that the shell expanded", options[i]),
			"put the glob in quotes, and join several with commas")
	}
	return nil
}
