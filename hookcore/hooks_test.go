package hookcore

import "testing"

func TestOnlyKnownClientsHaveHooks(t *testing.T) {
	if known, unknown := Hooks("codex"), Hooks("emacs"); len(known) == 0 || unknown != nil {
		t.Errorf("codex has %v, and emacs has %v", known, unknown)
	}
}
