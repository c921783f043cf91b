package hookcore

import (
	"io"
	"time"

	"stet/internal/client"
	"stet/internal/rulebook"
)

// AnswerClaude is Main for Claude Code, with a deadline that a busy machine does not reach.
func AnswerClaude(stdin io.Reader, stdout io.Writer) {
	run(options{dialect: client.Named("claude"), budget: rulebook.Budget}, stdin, stdout, time.Minute)
}
