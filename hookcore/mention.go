package hookcore

import (
	"strings"

	"stet/internal/client"
	"stet/internal/safefile"
)

// mentioned returns the files that a prompt names as @path or @"a path". The
// client reads those itself, with no event of their own.
func mentioned(prompt, dir string) (paths []string) {
	for tried := 0; tried < maxFiles; {
		before, rest, found := strings.Cut(prompt, "@")
		if !found {
			break
		}
		prompt = rest
		if before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n([,") {
			continue
		}
		tried++
		name := rest[:strings.IndexAny(rest[:min(len(rest), 1024)]+" ", " \t\r\n")]
		if quoted, ok := strings.CutPrefix(rest, `"`); ok {
			name, _, _ = strings.Cut(quoted[:min(len(quoted), 1024)], `"`)
		}
		bare, _, _ := strings.Cut(name, "#") // as in @main.go#L10-20
		for _, name := range []string{name, bare, strings.TrimRight(bare, `.,;:!?)]'"`), strings.TrimSuffix(bare, "'s")} {
			if name != "" && safefile.Exists(client.Absolute(name, dir)) {
				paths = append(paths, client.Absolute(name, dir))
				break
			}
		}
	}
	return paths
}
