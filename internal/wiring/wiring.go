// Package wiring connects an agent's client to stet by editing the client's
// settings in a project, and checks that the connection works.
//
// Start with a [Client], one of [Clients]. Its Add and Remove methods only read:
// they return a [Plan], so a file that cannot be understood stops everything
// before anything has changed. Edits splice text, leaving every other byte as it
// was. A client's settings in the person's home are written only with [Options.User].
package wiring

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"stet/internal/client"
	"stet/internal/safefile"
)

// A Client is one agent program that stet can be wired into.
type Client struct{ *client.Client }

// Clients returns all that stet can be wired into.
func Clients() (all []Client) {
	for _, c := range client.All {
		all = append(all, Client{c})
	}
	return all
}

// An editor wires one client, unwires it and inspects it.
type editor interface {
	add(context.Context, *Plan, Options) error
	remove(context.Context, *Plan, Options) error
	inspect(context.Context, *Plan, Options, *Status) error
}

// editor returns the client's editor for a project. A client with one file of hooks needs
// a case here only if it records trust in a way of its own.
func (c Client) editor() editor {
	switch c.Client {
	case client.Claude:
		return claude{}
	case client.Codex:
		return hooksEditor{c.Client, checkCodex}
	case client.OpenCode:
		return opencode(c)
	case client.Gemini:
		return hooksEditor{c.Client, checkGemini}
	}
	if c.Trust.File != "" {
		return hooksEditor{c.Client, checkTrustList}
	}
	return hooksEditor{c.Client, warnOfTrust}
}

func (c Client) editorFor(o Options) editor {
	if o.User {
		return c.userEditor()
	}
	return c.editor()
}

// Options says where and how to wire.
type Options struct {
	// Root is the project's root directory.
	Root string
	// Shared includes the settings that the team commits.
	Shared bool
	// User is for the person's own settings, which hold in every repository.
	// Root is then only a project to check them against, or "".
	User bool
	// Command replaces the hook's program: a path to stet-hook, or a shell
	// command that runs stet.
	Command string
	// Glance makes [Client.Inspect] run no program but stet's own, as installed.
	Glance bool
}

// A Problem is something wrong with the wiring, and what to do about it.
type Problem struct {
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Step marks what wiring leaves to the person, such as giving trust.
	Step bool `json:"step,omitempty"`
	// Outdated marks a warning about wiring in the form that an earlier release wrote.
	Outdated bool `json:"-"`

	file *file // the file that cannot be parsed, if that is the problem
}

func (p *Problem) Error() string { return p.Message }

func problemf(fix, format string, args ...any) *Problem {
	return &Problem{Message: fmt.Sprintf(format, args...), Fix: fix}
}

// Found reports whether the client is on PATH, or has a folder in the project or the home.
func (c Client) Found(root string) bool {
	home, _ := os.UserHomeDir()
	return slices.ContainsFunc([]string{root, home}, func(dir string) bool {
		info, err := os.Stat(filepath.Join(dir, c.Dir))
		return dir != "" && err == nil && info.IsDir()
	}) || c.ConfigDir != "" && safefile.IsDir(c.UserDir()) || slices.ContainsFunc(c.Programs, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
}

// Add plans the wiring. The plan is empty if the client is wired already.
func (c Client) Add(ctx context.Context, o Options) (*Plan, error) {
	return c.plan(ctx, o, true, c.editorFor(o).add)
}

// Remove plans to take the wiring out, including that of stet 0.37 and earlier.
// What the team's files held before [Client.Add] stays, unless o.Shared is set.
func (c Client) Remove(ctx context.Context, o Options) (*Plan, error) {
	return c.plan(ctx, o, false, c.editorFor(o).remove)
}

func (c Client) plan(ctx context.Context, o Options, wired bool, edit func(context.Context, *Plan, Options) error) (*Plan, error) {
	p, err := c.newPlan(ctx, o)
	if err != nil {
		return nil, err
	}
	if p.gitRefusal != nil {
		return nil, p.gitRefusal
	}
	p.receipt.wired = wired
	return p, edit(ctx, p, o)
}

// checkRoot refuses a root whose settings would be those of every project.
func checkRoot(root string) error {
	if isHome(root) {
		return problemf("go to the project's own directory, and run: stet init", "%s is your home directory, whose settings apply to every project", root)
	}
	return nil
}

// checkOwn refuses settings that are a link into the client's folder in the home.
func (p *Plan) checkOwn(path, homeFolder string) error {
	if !p.user && sameFile(homeFolder, filepath.Dir(safefile.Resolve(path))) {
		return problemf("replace the link with a file or directory of the project's own",
			"%s leads to the settings in your home, which apply to every project", p.relative(path))
	}
	return nil
}

// inHome returns a path in the person's home, or "" if they have none.
func inHome(name string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, name)
}

func isHome(dir string) bool {
	home, err := os.UserHomeDir()
	return err == nil && sameFile(dir, home)
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
