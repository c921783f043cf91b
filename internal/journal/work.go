package journal

import (
	"path/filepath"
	"strings"
)

// A session's prompts and writes go in a file of their own, since the hook
// reads the other journal on every call and this one grows without bound.

// LogPrompt records the start of a prompt.
func LogPrompt(state, session, promptID, text string) error {
	return logWork(state, session, "prompt", promptID, text)
}

// LogWrite records that a file was written in answer to a prompt.
func LogWrite(state, session, promptID, path string) error {
	return logWork(state, session, "write", promptID, path)
}

func logWork(state, session string, fields ...string) error {
	if session == "" {
		return nil
	}
	for i, f := range fields {
		fields[i] = oneField(f)
	}
	return appendTo(state, filepath.Join(dir(state), fileName(session)+".work"), []byte(strings.Join(fields, "\t")+"\n"))
}
