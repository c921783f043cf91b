package cli

import "slices"

// A section is the commands for one task.
type section struct {
	title    string
	commands []command
}

// firstCommands are the ones that a new user needs. Help lists them ahead of the sections.
var firstCommands = []string{"claude", "rule", "rules", "serve", "status"}

// table lists the commands that people run, in the order of the help.
func table() []section {
	return []section{
		{"Set up", slices.Concat(clientCommands(), []command{initCommand, syncCommand, completionCommand})},
		{"Keep rules and notes", []command{ruleCommand, rulesCommand, noteCommand, notesCommand, packCommand, methodCommand}},
		{"Propose rules", []command{proposeCommand, acceptCommand, rejectCommand}},
		{"Check and repair", []command{statusCommand, whyCommand, checkCommand, doctorCommand, reportCommand}},
		{"Start from what you have", []command{importCommand, mirrorCommand, learnCommand, churnCommand}},
		{"Ask and judge", []command{askCommand, awaitCommand, serveCommand, decideCommand, undoCommand, captureCommand, schemaCommand, demoCommand}},
		{"Other", []command{hookCommand, helpCommand(), versionCommand}},
	}
}

// listedCommands returns every command of the table.
func listedCommands() (commands []command) {
	for _, s := range table() {
		commands = append(commands, s.commands...)
	}
	return commands
}

// unlistedCommands are run by git, the hook and the completion scripts.
func unlistedCommands() []command {
	return []command{mergeDriverCommand, lostEntriesCommand, completeCommand()}
}

func lookup(name string) (command, error) {
	for _, cmd := range slices.Concat(listedCommands(), unlistedCommands()) {
		if cmd.name == name {
			return cmd, nil
		}
	}
	var names []string
	for _, cmd := range listedCommands() {
		names = append(names, cmd.name)
	}
	err := usagef("unknown command %q", name)
	switch name {
	case "wire", "install", "setup":
		return command{}, withHint(err, "wire a client by its name, as in: stet claude")
	case "unwire", "uninstall":
		return command{}, withHint(err, "to take stet out, unwire each client, as in: stet claude remove; then run: stet sync --remove")
	case "remove":
		return command{}, withHint(err, "it comes second, as in: stet rule remove N, or stet claude remove")
	}
	if near := nearest(name, names); near != "" {
		return command{}, withHint(err, "did you mean: stet %s", near)
	}
	return command{}, withHint(err, "see the commands with: stet help")
}
