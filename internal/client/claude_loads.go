package client

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
)

// describeClaudeLoads says which files of instructions Claude Code gives its model by itself.
func describeClaudeLoads(ev *Event, p jsonpick.Object, byClient bool) {
	if ev.Kind == InstructionsLoaded {
		ev.LoadedFile = Absolute(p.String("file_path"), ev.Cwd)
		// An included file is reported with no word of why the including one was loaded.
		ev.LoadedAtStart = p.String("trigger_file_path") == ""
	}
	ev.Loading = Doubtful
	if byClient {
		ev.Loading = Reported
	}
	// Plan and Explore start with none, and a person's own kind of agent may opt out of all.
	kind := p.String("agent_type")
	if ev.Agent == "" || kind == "general-purpose" {
		ev.LoadsAtStart = claudeStartFiles
	}
	builtIn := ev.LoadsAtStart != nil || kind == "Plan" || kind == "Explore"
	if byClient && builtIn && slices.Contains(claudeReaders, ev.Tool) {
		ev.LoadsWithFile = claudeLoadsWithFile
	}
}

var claudeMemoryFiles = []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}

// claudeStartFiles lists the files at the root, what they import, and the rule files with no paths.
func claudeStartFiles(root string) []string {
	names := slices.Clone(claudeMemoryFiles)
	if !hidesAgentsFile(root) {
		names = append(names, "AGENTS.md")
	}
	const most = 64
	for i := 0; i < len(names) && i < most; i++ {
		text, _ := safefile.Read(filepath.Join(root, names[i]), 1<<20)
		for word := range strings.FieldsSeq(string(text)) {
			imported, ok := strings.CutPrefix(word, "@")
			if !ok {
				continue
			}
			name := filepath.ToSlash(filepath.Join(filepath.Dir(names[i]), imported))
			if filepath.IsLocal(name) && strings.HasSuffix(name, ".md") && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	rules, _ := os.ReadDir(filepath.Join(root, ".claude", "rules"))
	for _, e := range rules[:min(len(rules), most)] {
		name := ".claude/rules/" + e.Name()
		if text, _ := safefile.Read(filepath.Join(root, name), 1<<20); !strings.Contains(string(text), "\npaths:") {
			names = append(names, name)
		}
	}
	return names
}

// hidesAgentsFile reports a CLAUDE.md at or above dir, with which no AGENTS.md is loaded.
func hidesAgentsFile(dir string) bool {
	home, _ := os.UserHomeDir()
	for {
		for _, name := range claudeMemoryFiles {
			personal := dir == home && name == ".claude/CLAUDE.md"
			if !personal && safefile.Exists(filepath.Join(dir, name)) {
				return true
			}
		}
		if filepath.Dir(dir) == dir {
			return false
		}
		dir = filepath.Dir(dir)
	}
}

func claudeLoadsWithFile(root, name, opened string) bool {
	if strings.Contains("/"+name, "/.claude/rules/") {
		return true
	}
	dir, base := path.Split(name)
	return dir != "" && strings.HasPrefix(opened, dir) &&
		(base == "CLAUDE.md" || base == "AGENTS.md" && !hidesAgentsFile(filepath.Join(root, dir)))
}
