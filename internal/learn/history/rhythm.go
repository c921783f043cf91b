package history

// A Rhythm is how an assistant's history comes and goes.
type Rhythm struct {
	// Wiring is the command that has the assistant tell stet's hook when a
	// conversation ends. It is empty if there is none.
	Wiring string
	// Expiry warns that the assistant is set to delete its history, and says
	// how to change that. It returns "" if the history is kept.
	Expiry func() string
}
