package client

import "testing"

func TestWindowsPath(t *testing.T) {
	for given, want := range map[string]string{
		`/c:/work/shop`:    `C:\work\shop`,
		`/c%3A/work/shop`:  `C:\work\shop`,
		`/c/work/shop`:     `C:\work\shop`,
		`c:/work\shop`:     `C:\work\shop`,
		`\\?\C:\work\shop`: `C:\work\shop`,
		`/d:`:              `D:\`,
		`//server/share/a`: `\\server\share\a`,
		`/work/shop`:       `\work\shop`,
		`c/work`:           `c\work`,
		`c:work`:           `c:work`,
		``:                 ``,
	} {
		if got := windowsPath(given); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}
