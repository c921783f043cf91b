package history

// OpenCode keeps a conversation until the person deletes it.
var opencodeRhythm = Rhythm{Wiring: "stet opencode", Expiry: func() string { return "" }}
