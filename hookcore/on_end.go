package hookcore

import (
	"os"
	"os/exec"

	"stet/internal/detach"
	"stet/internal/profile"
	"stet/internal/safefile"
)

// onEnd starts the profile's refresh, if that is on. A Brain's conversation is
// part of a refresh, and must not start the next.
func (h *handler) onEnd() {
	if os.Getenv("STET_BRAIN") == "1" || !profile.RefreshOn() {
		return
	}
	dir := h.ev.Cwd
	if p := h.work.home(); p != nil {
		dir = p.Root()
	} else if !safefile.Exists(dir) { // a worktree may go with its conversation
		dir = os.TempDir()
	}
	h.out.onceDecided(func() {
		if err := startRefresh(dir); err != nil {
			h.out.notices = append(h.out.notices, "stet: the profile was not refreshed: "+err.Error())
		}
	})
}

// startRefresh does not wait. The new process leaves at once if another is running.
func startRefresh(dir string) error {
	program, err := findStet()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, "learn", "--background") //nolint:noctx // it outlives the hook
	cmd.Dir = dir
	detach.Prepare(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
