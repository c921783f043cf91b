package wiring

// cursor follows Cursor's documentation.
var cursor = layout{
	name: "cursor", title: "Cursor", aliases: []string{"cursor-agent"},
	hooksFile: ".cursor/hooks.json", serversFile: ".cursor/mcp.json",
	format: format{flat: true}, version: 1, second: 1,
	check: func(_ *Plan, _ *settings, s *Status) {
		s.warn("in Cursor, trust the workspace and enable the stet server",
			"Cursor skips the hooks of a workspace that you have not trusted, and stet cannot see whether you have")
	},
	limits: []string{
		Untested,
		noAsk,
		"notes and verdicts arrive with a call's result, not before the call",
		"notices reach you only beside a denial",
		"a subagent gets no brief",
		noWake,
	},
}
