// Package terminal says when the person's terminal must stand in for a desktop
// notification, and words one for it. The hook links it.
package terminal

import (
	"os"
	"os/exec"
	"runtime"

	"stet/internal/plain"
)

// Disabled reports whether stet may not start a judge, a browser or a notification by itself.
func Disabled() bool {
	value := os.Getenv("STET_NO_OPEN")
	return value != "" && value != "0"
}

// Remote reports whether the person is at another machine's screen.
func Remote() bool { return os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_TTY") != "" }

func hasDesktop() bool {
	if Remote() {
		return false
	}
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	_, err := exec.LookPath("notify-send")
	return err == nil && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
}

// Notification returns the OSC 9 sequence that has a terminal announce text, or
// "" if a desktop has been told or nothing may be.
func Notification(text string) string {
	if Disabled() || hasDesktop() {
		return ""
	}
	return "\x1b]9;stet: " + plain.Clip(plain.Line(text), 200) + "\a" // a plain line cannot end the sequence
}
