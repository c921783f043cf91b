package cli

import (
	"stet/internal/client"
	"stet/internal/wiring"
)

var claudeCommand = command{
	name:    "claude",
	summary: "wire Claude Code to this project, check the wiring, or remove it",
	help: `Usage: stet claude [--project | --user] [--command COMMAND]
       stet claude status [--project | --user] [--json]
       stet claude remove [--project | --user]

Add stet's hooks, its MCP server, and /stet, /stet-undo and /stet-rule to this
project's Claude Code settings, and start a project if there is none. "status"
runs the programs that the settings name, shows when each event last fired, and
exits 1 if the wiring is missing or broken. "remove" puts each file back as it was.

    --project          include .claude/settings.json and the slash commands in
                       what the team commits
    --user             your own settings instead, for every repository; nothing
                       is written here
    --command COMMAND  what the hooks run: the path of stet-hook, or a command
                       that runs stet
    --remove           the same as remove
    --json             print {client, wired, verified, files, programs, events,
                       commands, problems, warnings, limits}

    $ stet claude && stet claude status
`,
	setup: clientSetup(wiring.Client{Client: client.Claude}),
}
