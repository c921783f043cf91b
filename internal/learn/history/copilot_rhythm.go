package history

// Copilot CLI has no setting that deletes old sessions.
var copilotRhythm = Rhythm{Wiring: "stet copilot", Expiry: func() string { return "" }}
