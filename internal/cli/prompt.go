package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"stet/internal/plain"
)

// errQuit reports that the person quit, by word or signal, or that their terminal closed.
var errQuit = errors.New("the person left")

// A prompter holds a dialogue with a person at a terminal.
type prompter struct {
	*console
	lines *bufio.Reader
}

func newPrompter(c *console) prompter { return prompter{c, bufio.NewReader(c.stdin)} }

// readLine prompts for one line. After errQuit it must not be called again.
func (p prompter) readLine(ctx context.Context, prompt string) (string, error) {
	p.printf("%s", prompt)
	line, ok := awaitLine(ctx, func() (string, error) { return p.lines.ReadString('\n') })
	if !ok {
		p.printf("\n")
		return "", errQuit
	}
	return plain.Line(line), nil
}

// confirm asks for a yes or a no on stderr. An interrupt or the end of the input is no answer.
func (c *console) confirm(ctx context.Context, question string) (yes, answered bool) {
	c.writeStderr(question + " [y/N] ")
	line, ok := awaitLine(ctx, func() (string, error) { return readUnbuffered(c.stdin) })
	if !ok {
		c.writeStderr("\n")
		return false, false
	}
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(line)), "y"), true
}

// readUnbuffered reads a line a byte at a time, so that a later question gets its own line.
func readUnbuffered(r io.Reader) (string, error) {
	var line []byte
	next := make([]byte, 1)
	for {
		if _, err := io.ReadFull(r, next); err != nil || next[0] == '\n' {
			return string(line), err
		}
		line = append(line, next[0])
	}
}

// awaitLine returns what read gives, unless it fails or ctx ends first.
func awaitLine(ctx context.Context, read func() (string, error)) (line string, ok bool) {
	typed := make(chan string, 1)
	go func() {
		defer close(typed)
		if line, err := read(); err == nil {
			typed <- line
		}
	}()
	select {
	case line, ok = <-typed:
	case <-ctx.Done():
	}
	return line, ok
}

// matchWord returns the first of words that starts with what was typed, or "".
func matchWord(typed string, words []string) string {
	for _, word := range words {
		if typed != "" && strings.HasPrefix(word, strings.ToLower(typed)) {
			return word
		}
	}
	return ""
}
