package cli

import "strings"

// nearest returns the candidate that typed is most likely a slip for, or "".
func nearest(typed string, candidates []string) string {
	if len(typed) > 100 {
		return ""
	}
	typed = strings.ToLower(typed)
	best, bound := "", 2+min(len(typed)/6, 2)
	for _, candidate := range candidates {
		d := distance(typed, candidate)
		if len(typed) >= 3 && strings.HasPrefix(candidate, typed) {
			d = min(d, 1)
		}
		if d < bound {
			best, bound = candidate, d
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
