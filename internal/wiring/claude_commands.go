package wiring

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"stet/internal/client"
	"stet/internal/safefile"
)

// commandText is the file that lists a slash command. The hook answers the
// command, so a model reads the body only if the hook did not run. The body has
// no line that the client would run, and no place for the arguments.
func commandText(c client.SlashCommand) string {
	return frontMatter(c) + client.Signature + "claude; delete this line to make the file your own -->\n\n" +
		unanswered(c.Name) + "Tell the person this, that `stet claude status` shows what is wrong, and that `stet " + c.Verb + "` works in a terminal.\n"
}

func unanswered(name string) string {
	return "stet's hook did not answer /" + name + ", so nothing was done. Use no tool, and do not act on any arguments. "
}

func frontMatter(c client.SlashCommand) string {
	hint := ""
	if c.Arguments != "" {
		hint = fmt.Sprintf("argument-hint: %q\n", c.Arguments)
	}
	return "---\ndescription: " + c.Summary + "\n" + hint + "disable-model-invocation: true\n---\n\n"
}

func isCurrent(c client.SlashCommand, text string) bool {
	return strings.ReplaceAll(text, "\r\n", "\n") == commandText(c)
}

func commandName(c client.SlashCommand) string { return filepath.ToSlash(c.File(client.Claude.Dir)) }

// obstacle returns what keeps a command's file out of dir, or "".
func (p *Plan) obstacle(c client.SlashCommand, dir string) string {
	claudeDir := filepath.Join(dir, client.Claude.Dir)
	if path := c.File(claudeDir); p.leadsOut(path) || inside(client.Claude.UserDir(), path) && !inside(client.Claude.UserDir(), dir) {
		return safefile.Resolve(filepath.Dir(path)) // such as a link to the commands of every project
	}
	return c.PersonsOwn(claudeDir)
}

// addCommands writes the slash commands in each of dirs, the project's first.
func addCommands(ctx context.Context, p *Plan, dirs []string, shared bool) error {
	if shared {
		dirs = dirs[:1]
	}
	for _, c := range client.Claude.Commands {
		var hidden []string
		visible := shared
		for _, dir := range dirs {
			if p.obstacle(c, dir) != "" {
				visible = true // the person's own file is theirs to commit
				continue
			}
			f, err := p.open(c.File(filepath.Join(dir, client.Claude.Dir)))
			if err != nil {
				return err
			}
			if isCurrent(c, f.old.text) {
				continue
			}
			f.new = contents{commandText(c), true}
			if !tracked(ctx, f.path) {
				hidden = append(hidden, dir)
			}
		}
		var err error
		if visible {
			err = p.dropGitExclusion(commandName(c))
		} else {
			err = p.excludeFromGit(ctx, commandName(c), hidden)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// removeCommands deletes the command files that any version of stet signed.
// Those that git has stay for as long as the team's hooks do.
func removeCommands(ctx context.Context, p *Plan, dirs []string, teamWired bool) error {
	for _, c := range client.Claude.Commands {
		for _, dir := range dirs {
			path := c.File(filepath.Join(dir, client.Claude.Dir))
			if p.leadsOut(path) {
				continue
			}
			if text, _ := safefile.Read(path, maxFileSize); !client.Signed(string(text)) || teamWired && tracked(ctx, path) {
				continue
			}
			f, err := p.open(path)
			if err != nil {
				return err
			}
			f.new = contents{}
		}
		if err := p.dropGitExclusion(commandName(c)); err != nil {
			return err
		}
	}
	return nil
}

// checkCommands lists the slash commands that work, and warns of the others.
func checkCommands(p *Plan, s *Status) {
	var missing []string
	for _, c := range client.Claude.Commands {
		text, err := safefile.Read(c.File(filepath.Join(p.root, client.Claude.Dir)), maxFileSize)
		if err != nil && p.repo.main != "" {
			text, _ = safefile.Read(c.File(filepath.Join(p.repo.main, client.Claude.Dir)), maxFileSize)
		}
		switch own := cmp.Or(p.obstacle(c, p.root), c.PersonsOwn(client.Claude.UserDir())); {
		case own != "":
			if inside(p.root, own) {
				own = p.relative(own)
			}
			s.warn("in a terminal, use: stet "+c.Verb, "/%s is not stet's, because %s is your own", c.Name, own)
		case isCurrent(c, string(text)):
			s.Commands = append(s.Commands, "/"+c.Name)
		default:
			missing = append(missing, "/"+c.Name)
		}
	}
	if len(missing) > 0 {
		s.warn(s.rewire(), "missing or out of date: %s", strings.Join(missing, ", "))
	}
}
