package notify

import (
	"context"
	"errors"
	"html"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"stet/internal/notify/terminal"
)

// errNoDesktop reports that the person is not at this machine's screen.
var errNoDesktop = errors.New("there is no desktop here")

// Open shows a page in the person's browser.
func Open(url string) error {
	argv := opener(runtime.GOOS, os.Getenv)
	if argv == nil {
		return errNoDesktop
	}
	// An opener may live as long as the browser, so only an early failure counts.
	ctx, cancel := context.WithTimeout(context.Background(), 400*time.Millisecond)
	defer cancel()
	if err := runUntil(ctx, detached(argv[0], append(argv[1:], url)...)); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

// opener returns the command that opens a URL, or nil if there is no desktop.
func opener(goos string, getenv func(string) string) []string {
	browser, _, _ := strings.Cut(getenv("BROWSER"), string(os.PathListSeparator))
	_, notFound := exec.LookPath(browser)
	switch {
	case browser != "" && notFound == nil: // editors set it in remote terminals, to reach the person's own machine
		return []string{browser}
	case terminal.Remote():
		return nil
	case goos == "darwin":
		return []string{"open"}
	case goos == "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}
	case getenv("DISPLAY") != "" || getenv("WAYLAND_DISPLAY") != "":
		return []string{"xdg-open"}
	case getenv("WSL_DISTRO_NAME") != "":
		return []string{"wslview"}
	}
	return nil
}

// notifyDesktop shows one desktop notification.
func notifyDesktop(ctx context.Context, question string) error {
	if terminal.Remote() {
		return errNoDesktop
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	cmd := notifier(runtime.GOOS, question)
	err := runUntil(ctx, cmd)
	if errors.Is(err, context.DeadlineExceeded) {
		_ = cmd.Process.Kill()
	}
	return err
}

const notificationTitle = "stet: a question waits for you"

// notifier returns the system's notification command. The question is passed as
// data, never as part of a script.
func notifier(goos, question string) *exec.Cmd {
	switch goos {
	case "darwin":
		return detached("osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)",
			"-e", "end run", notificationTitle, question)
	case "windows":
		cmd := detached("powershell", "-NoProfile", "-NonInteractive", "-Command", toastScript)
		cmd.Env = append(os.Environ(), "STET_TITLE="+notificationTitle, "STET_TEXT="+question)
		return cmd
	}
	// notify-send reads markup and backslash escapes.
	return detached("notify-send", "--app-name=stet", "--", notificationTitle, strings.ReplaceAll(html.EscapeString(question), `\`, `\\`))
}

// A toast needs a registered application, so it is sent as PowerShell's.
const toastScript = `$m = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$x = $m::GetTemplateContent('ToastText02'); $t = $x.GetElementsByTagName('text'); ` +
	`$t.Item(0).InnerText = $env:STET_TITLE; $t.Item(1).InnerText = $env:STET_TEXT; ` +
	`$m::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show($x)`

// runUntil starts cmd and waits for it. If ctx ends first, cmd keeps running.
func runUntil(ctx context.Context, cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
