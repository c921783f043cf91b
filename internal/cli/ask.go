package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/ops"
	"stet/internal/question"
	"stet/internal/question/shots"
)

var askCommand = command{
	name:    "ask",
	summary: "ask a person to choose between variants",
	args:    []operand{{name: "QUESTION", optional: true}, textOperand.orMore().orNone()},
	about: `Queue a question and print its id. Give up to 8 variants of one kind: texts, or
one of --url, --image and --code, repeated. With no arguments, the question is
read from stdin as JSON; stet schema prints the format.

The variants are shuffled and a person judges them blind, so do not hint at a
favourite. Asking an open question again prints the same id.`,
	example: `stet ask "What should the button say?" "Save" "Keep changes" --globs 'web/**'`,
	setup: func(flags *flagSet) runFunc {
		a := &askOptions{shuffle: true}
		flags.heading = "The variants"
		bind(flags, &a.req.URLs, "url", operand{name: "URL", complete: fileNames}, "a page: an http(s) address or an HTML file")
		bind(flags, &a.req.Images, "image", fileOperand, "a picture")
		bind(flags, &a.req.Code, "code", fileOperand, "a source file")
		bind(flags, &a.req.Why, "why", textOperand, "what each variant is, in order; shown after the verdict")
		bind(flags, &a.shuffle, "shuffle", noValue, "on by default; --shuffle=false keeps their order")
		a.screenshotOptions = screenshotFlags(flags)
		flags.heading = "The question"
		flags.globs(&a.req.Globs, "the files that agents may not write until the verdict, and that its rule governs")
		bind(flags, &a.req.Tags, "tag", tagOperand, "a tag for that rule")
		bind(flags, &a.req.Notes, "notes", textOperand, "background for the person")
		bind(flags, &a.req.How, "how", textOperand, "what the person should look at")
		bind(flags, &a.req.ID, "id", operand{name: "ID"}, "use this id, instead of one made from the question")
		flags.heading = "The answer"
		bind(flags, &a.wait, "wait", noValue, "wait for the verdict, as stet await does")
		a.awaitOptions = awaitFlags(flags, verdictJSON)
		return a.run
	},
}

type askOptions struct {
	*awaitOptions
	*screenshotOptions
	req           question.Request
	shuffle, wait bool
}

func (a *askOptions) run(ctx context.Context, c *console, args []string) error {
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
	if a.wait || a.hasTimeout() {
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
func (a *askOptions) request(c *console, args []string) (question.Request, error) {
	req := a.req
	req.KeepOrder = !a.shuffle
	flagged := len(req.URLs)+len(req.Images)+len(req.Code) > 0
	switch {
	case len(args) == 1 && !flagged:
		return req, usagef("the question needs variants to choose between")
	case len(args) > 0:
		req.Question, req.Options = args[0], args[1:]
		return req, refuseExpandedGlob(req.Globs, req.Options)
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

// refuseExpandedGlob catches --globs src/*, which the shell turns into one glob and
// more variants: some variants are then files, as the glob is.
func refuseExpandedGlob(globs, options []string) error {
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
