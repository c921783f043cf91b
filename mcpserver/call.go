package mcpserver

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/notify"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/session"
)

const maxWarnings = 8

// A call is one request, with the project as it is now.
type call struct {
	project       *ops.Project
	client        string // its title
	dir           string // where relative file names start, if not where the server did
	warnings      []string
	progressToken mcp.ProgressToken
	resumed       mcp.MultiRoundTripParams // if it brings the answer to a form
}

// startDir returns where to look for the project. The working directory comes
// first, since the variable may have been inherited from another client.
func startDir() string {
	launch := os.Getenv("CLAUDE_PROJECT_DIR")
	if _, err := canon.Open("."); err != nil && launch != "" {
		if _, err := canon.Open(launch); err == nil {
			return launch
		}
	}
	return "."
}

func (c *call) open(dir string) (err error) {
	c.project, err = ops.Open(dir, func(warning string) {
		if !slices.Contains(c.warnings, warning) {
			c.warnings = append(c.warnings, warning)
		}
	})
	if err == nil {
		c.project.NotifyQuestion, c.project.ForAgent, c.project.Client = notify.Person, true, c.client
	}
	return err
}

// followCaller moves the call to the worktree in which the hook saw it made.
func (c *call) followCaller(callID any) error {
	id, _ := callID.(string)
	if store, err := c.project.Store(); err == nil && id != "" {
		return c.enterCheckout([]string{session.TakeCaller(store.StateDir(), id)})
	}
	return nil
}

// enterCheckout moves the call to the worktree that an absolute glob lies in.
// The server stays where it was started while its agent moves between them.
func (c *call) enterCheckout(globs []string) error {
	i := slices.IndexFunc(globs, filepath.IsAbs)
	if i < 0 || !c.project.Exists() {
		return nil
	}
	here, err := c.project.Store()
	if err != nil {
		return err
	}
	if there, err := canon.Open(globs[i]); err == nil && there.StateDir() == here.StateDir() && there.Root() != here.Root() {
		c.dir = there.Root()
		return c.open(c.dir)
	}
	return nil
}

// shownWarnings returns the call's warnings, bounded.
func (c *call) shownWarnings() []string {
	var shown []string
	for _, warning := range c.warnings[:min(len(c.warnings), maxWarnings)] {
		shown = append(shown, agenttext.Inert(plain.Clip(warning, 400)))
	}
	if rest := len(c.warnings) - len(shown); rest > 0 {
		shown = append(shown, plain.Count(rest, "more warning")+"; see: stet status")
	}
	return shown
}

// text joins the parts of a reply that are not empty, then the warnings.
func (c *call) text(parts ...string) string {
	for _, warning := range c.shownWarnings() {
		parts = append(parts, "warning: "+warning)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
