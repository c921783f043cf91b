package cli

import (
	"context"
	"io"
	"strings"
	"testing"
)

func TestOnlyATypedLineAnswersAQuestion(t *testing.T) {
	c := newConsole(strings.NewReader("Yes\n\n"), io.Discard, io.Discard)
	for i, want := range [][2]bool{{true, true}, {false, true}, {false, false}} {
		if yes, answered := c.confirm(t.Context(), "Fetch?"); [2]bool{yes, answered} != want {
			t.Errorf("question %d: yes is %v and answered %v, want %v", i+1, yes, answered, want)
		}
	}

	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if yes, answered := newConsole(silent, io.Discard, io.Discard).confirm(interrupted, "Fetch?"); yes || answered {
		t.Errorf("after an interrupt, yes is %v and answered %v", yes, answered)
	}
}
