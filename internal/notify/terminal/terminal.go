// Package terminal notifies the person through their terminal when there is no desktop.
//
// Start with [Notification]. It is apart from package notify so that the hook
// can link it without net/http.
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

// Notification returns the OSC 9 sequence that makes a terminal announce text.
// It returns "" if there is a desktop to notify instead, or notifications are off.
func Notification(text string) string {
	if Disabled() || hasDesktop() {
		return ""
	}
	return "\x1b]9;stet: " + plain.Clip(plain.Line(text), 200) + "\a" // a plain line cannot end the sequence
}
