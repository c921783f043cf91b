package survey

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/gitcmd"
)

// Committed returns the text at HEAD of those files that are there. It reports
// false if git did not answer in time.
func Committed(root string, names []string, limit time.Duration) (texts map[string]string, ok bool) {
	names = slices.DeleteFunc(slices.Compact(slices.Clone(names)), func(name string) bool { return strings.Contains(name, "\n") })
	if len(names) == 0 {
		return nil, true
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	git := gitcmd.In(ctx, root, "cat-file", "--batch=%(objectsize)")
	git.Stdin = strings.NewReader("HEAD:./" + strings.Join(names, "\nHEAD:./") + "\n")
	out, _ := git.Output()
	texts, rest := map[string]string{}, string(out)
	for _, name := range names {
		var header string
		header, rest, _ = strings.Cut(rest, "\n")
		if size, err := strconv.Atoi(header); err == nil && size < len(rest) {
			texts[name], rest = rest[:size], rest[size+1:]
		}
	}
	return texts, ctx.Err() == nil
}
