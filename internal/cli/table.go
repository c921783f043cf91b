package cli

import "slices"

// A section is commands that help lists under one title.
type section struct {
	title    string
	commands []command
}

// table lists every command, in the order of the help.
func table() []section {
	return []section{
		{"Set up", slices.Concat([]command{initCommand}, clientCommands(), []command{syncCommand, importCommand, methodCommand})},
		{"Rules and notes", []command{
			ruleCommand,
			rulesCommand,
			packCommand,
			noteCommand,
			notesCommand,
			whyCommand,
			reportCommand,
			checkCommand,
			doctorCommand,
			churnCommand,
			mirrorCommand,
			learnCommand,
		}},
		{"Questions", []command{
			askCommand,
			awaitCommand,
			serveCommand,
			decideCommand,
			undoCommand,
			statusCommand,
		}},
		{"Proposals", []command{
			proposeCommand,
			acceptCommand,
			rejectCommand,
		}},
		{"Other", []command{
			captureCommand,
			schemaCommand,
			demoCommand,
			hookCommand,
			completionCommand,
			helpCommand(),
			versionCommand,
		}},
	}
}

func lookup(name string) (command, error) {
	for _, unlisted := range []command{mergeDriverCommand, lostEntriesCommand, completeCommand()} {
		if name == unlisted.name {
			return unlisted, nil
		}
	}
	var names []string
	for _, s := range table() {
		for _, cmd := range s.commands {
			if cmd.name == name {
				return cmd, nil
			}
			names = append(names, cmd.name)
		}
	}
	err := usagef("unknown command %q", name)
	if near := nearest(name, names); near != "" {
		return command{}, withHint(err, "did you mean: stet %s", near)
	}
	return command{}, withHint(err, "see the commands with: stet help")
}
