package hookcore

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"stet/canon"
)

func TestSlowCommands(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for stet is a shell script")
	}
	store, bin := newProject(t, canon.Note), t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "stet"), []byte("#!/bin/sh\nsleep 1.5\necho made\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	typed := sent(store, "UserPromptExpansion", "command_name", "stet:rule", "command_source", "plugin", "command_args", "Be brief")
	if got := send(typed, time.Second); got != `{"decision":"block","reason":"made"}`+"\n" {
		t.Errorf("a command that outlasts the deadline gave %q", got)
	}
	if got := runStet(store.Root(), []string{"rule"}, 10*time.Millisecond); !strings.Contains(got, "perhaps with its work done") {
		t.Errorf("a command that was stopped gave %q", got)
	}
	t.Setenv("PATH", "")
	if got := runStet(store.Root(), []string{"rule"}, time.Minute); !strings.Contains(got, "nothing was done") {
		t.Errorf("a missing stet gave %q", got)
	}
}
