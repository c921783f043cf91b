// Package brain puts a question to a model through a client that the person
// already has. Such a client is called a Brain.
//
// Start with [Find], then [Brain.Ask]. The client runs once, with the person's
// own login, in a temporary directory, and with no tools, hooks, MCP servers,
// project instructions or saved session. Codex still adds the AGENTS.md in its
// own home. A client is one file and one entry in the registry.
package brain

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"stet/internal/plain"
)

// A client says how to put one question to a program.
type client struct {
	name  string   // also the name of its program
	args  []string // the prompt goes to stdin
	login string   // the command that logs in
	env   []string // added to the environment
	// unset lists what an enclosing session leaves in the environment.
	unset []string
	// prepare, if set, adds to a call what depends on the person's settings.
	prepare func(ctx context.Context, run runner, c *call) error
	// read finds the model's reply in stdout, or the failure that the client reports.
	read func(stdout []byte) (reply, failure string)
}

// registry is in order of preference.
var registry = []client{claude, codex}

// A Brain is an installed client.
type Brain struct {
	Name string

	client  client
	program string
	caller  string
}

// Names lists every Brain that stet can use.
func Names() []string {
	var names []string
	for _, c := range registry {
		names = append(names, c.name)
	}
	return names
}

// Installed lists the Brains that are on PATH. It runs none of them.
func Installed() []string {
	var names []string
	for _, name := range Names() {
		if _, err := Find(name, ""); err == nil {
			names = append(names, name)
		}
	}
	return names
}

// Find looks a Brain up on PATH. Errors offer the command that is asking, such as "stet learn".
func Find(name, caller string) (*Brain, error) {
	for _, c := range registry {
		if c.name != name {
			continue
		}
		program, err := exec.LookPath(name)
		if err != nil {
			return nil, fmt.Errorf("%s is not on PATH; install it, or go without a brain: %s", name, caller)
		}
		return &Brain{Name: name, client: c, program: program, caller: caller}, nil
	}
	return nil, fmt.Errorf("there is no brain %q; choose %s", name, strings.Join(Names(), " or "))
}

// Command returns the command line that [Brain.Ask] runs, for showing.
func (b *Brain) Command() string {
	words := []string{b.Name}
	for _, arg := range b.client.args {
		words = append(words, plain.ShellWord(arg))
	}
	return strings.Join(words, " ")
}
