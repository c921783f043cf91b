package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// ErrNotFound means that there is no browser to launch.
var ErrNotFound = errors.New("no browser")

// Find returns the path of a browser: CHROME_PATH if that is set, else one on
// PATH, else one in the usual places.
func Find() (string, error) {
	if given := os.Getenv("CHROME_PATH"); given != "" {
		path, err := exec.LookPath(given)
		if err != nil {
			return "", fmt.Errorf("%w: CHROME_PATH is %s, which is not a program; correct it or unset it", ErrNotFound, given)
		}
		return filepath.Abs(path)
	}
	for _, name := range append(commandNames, usualPlaces()...) {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: install Chrome, Chromium, Edge or Brave, or set CHROME_PATH to one", ErrNotFound)
}

var commandNames = []string{
	"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
	"microsoft-edge", "microsoft-edge-stable", "msedge", "brave-browser", "brave",
	"chrome-headless-shell", "chromium-headless-shell",
}

func usualPlaces() (places []string) {
	add := func(dir, below string) {
		if filepath.IsAbs(dir) { // its variable may be unset
			places = append(places, filepath.Join(dir, below))
		}
	}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser", "Google Chrome Canary"} {
			for _, dir := range []string{"/", os.Getenv("HOME")} {
				add(dir, "Applications/"+app+".app/Contents/MacOS/"+app)
			}
		}
	case "windows":
		for _, exe := range []string{
			"Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe",
			"Microsoft/Edge/Application/msedge.exe", "BraveSoftware/Brave-Browser/Application/brave.exe",
		} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				add(os.Getenv(variable), exe)
			}
		}
	default:
		return []string{
			"/opt/google/chrome/chrome", "/usr/bin/chromium", "/usr/bin/chromium-browser",
			"/opt/microsoft/msedge/msedge", "/opt/brave.com/brave/brave", "/snap/bin/chromium",
		}
	}
	return places
}
