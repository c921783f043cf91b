package history

var copilotLoad = Load{
	Dir:    func() string { return installedIn("COPILOT_HOME", ".copilot") },
	Files:  []string{"copilot-instructions.md"},
	Import: func(string) string { return "" },
}
