package history

var codexLoad = Load{
	Dir:    func() string { return installedIn("CODEX_HOME", ".codex") },
	Files:  []string{"AGENTS.override.md", "AGENTS.md"},
	Import: func(string) string { return "" },
}
