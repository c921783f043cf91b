package notify

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/canon"
)

func TestProposalsMakeOneNotificationAndNoPage(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"notify-send", "xdg-open"} {
		if err := os.WriteFile(filepath.Join(home, name), []byte("#!/bin/sh\necho \"${0##*/} $*\" >>\"$HOME/log\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, value := range map[string]string{
		"HOME": home, "XDG_CACHE_HOME": home, "PATH": home, "DISPLAY": ":99", "BROWSER": "", "SSH_CONNECTION": "", "SSH_TTY": "", "STET_NO_OPEN": "1",
	} {
		t.Setenv(name, value)
	}
	store, _, err := canon.Init(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	told := Mention(t.Context(), store, &canon.Item{Question: "quiet"})
	t.Setenv("STET_NO_OPEN", "")
	told += Mention(t.Context(), store, &canon.Item{Question: "first"}) + Mention(t.Context(), store, &canon.Item{Question: "second"})
	log, _ := os.ReadFile(filepath.Join(home, "log"))
	if got := string(log); strings.Count(got, "\n") != 1 || !strings.HasPrefix(got, "notify-send") || !strings.HasSuffix(got, "first\n") || strings.Count(told, "notification") != 1 {
		t.Errorf("ran %q, and told the agent %q", got, told)
	}
}
