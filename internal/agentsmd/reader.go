package agentsmd

import (
	"path"
	"slices"
	"strings"

	"stet/internal/client"
)

const agentsFile = "AGENTS.md"

// A reader is a client, known by the files of instructions that it loads.
type reader struct {
	files    []string // its own, in the order that stet would write in them
	dir      string   // holds more of its own
	shared   []string // other clients' files that it loads too
	imports  bool     // it loads what its files name with "@"
	hookless bool     // it may get scoped rules by no other route

	// stet makes this file in dir where a hookless reader has no file to itself.
	made, frontMatter string
}

var (
	// agents is Codex and every other client that loads only AGENTS.md.
	agents = reader{files: []string{agentsFile}}

	// Claude Code loads AGENTS.md only where it has no file of its own.
	claude = reader{
		files: []string{client.Claude.Instructions.File, ".claude/CLAUDE.md"}, dir: client.Claude.Instructions.Dir, imports: true,
	}
	cursor = reader{
		files: []string{client.Cursor.Instructions.File}, dir: client.Cursor.Instructions.Dir, hookless: client.Cursor.Instructions.Hookless,
		shared: []string{agentsFile, client.Claude.Instructions.File},
		made:   "stet.mdc", frontMatter: "---\nalwaysApply: true\n---\n",
	}
	windsurf = reader{
		files: []string{".windsurfrules"}, dir: ".windsurf/rules", hookless: true,
		shared: []string{agentsFile},
		made:   "stet.md", frontMatter: "---\ntrigger: always_on\n---\n",
	}
	copilot = reader{
		files: []string{client.Copilot.Instructions.File}, dir: client.Copilot.Instructions.Dir, hookless: client.Copilot.Instructions.Hookless,
		shared: []string{agentsFile, client.Claude.Instructions.File},
		made:   "stet.instructions.md", frontMatter: "---\napplyTo: \"**\"\n---\n",
	}

	// Each reader comes after those whose files it shares.
	readers = []*reader{&agents, &claude, &cursor, &windsurf, &copilot}
)

// finds reports whether the reader loads a file for its name or its folder, at any depth.
func (r *reader) finds(name string) bool {
	base := path.Base(name)
	return slices.Contains(r.files, base) || base == agentsFile && slices.Contains(r.shared, agentsFile) ||
		r.dir != "" && strings.Contains("/"+name, "/"+r.dir+"/")
}
