package history

// An Assistant is a client whose conversations stet can learn from.
type Assistant struct {
	Name   string // as typed on a command line
	Title  string // as shown to a person
	Record Record
	Rhythm Rhythm
	Load   Load
}

// Assistants lists every assistant. A new one is a line here and its three files.
func Assistants() []Assistant {
	return []Assistant{
		{"claude", "Claude Code", claudeRecord, claudeRhythm, claudeLoad},
		{"codex", "Codex", codexRecord, codexRhythm, codexLoad},
		{"gemini", "Gemini CLI", geminiRecord, geminiRhythm, geminiLoad},
		{"copilot", "Copilot CLI", copilotRecord, copilotRhythm, copilotLoad},
		{"opencode", "OpenCode", opencodeRecord, opencodeRhythm, opencodeLoad()},
	}
}

// Version changes when files already read might now read differently: raise
// the number after changing a Record.
func Version() string {
	version := "4"
	for _, a := range Assistants() {
		version += " " + a.Name
	}
	return version
}
