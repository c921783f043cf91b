package history

// Codex's [history] settings govern its list of prompts, and not the sessions that stet reads.
var codexRhythm = Rhythm{Wiring: "stet codex", Expiry: func() string { return "" }}
