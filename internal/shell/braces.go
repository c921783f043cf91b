package shell

import (
	"fmt"
	"strconv"
	"strings"
)

// braces expands {a,b} and {1..3}.
func (r *reader) braces(s string) []string {
	var done []string
	for todo := []string{s}; len(todo) > 0; {
		s, todo = todo[len(todo)-1], todo[:len(todo)-1]
		if len(done)+len(todo) > maxFields || !r.spend(1+len(s)/blockSize) {
			return append(done, hole)
		}
		before, rest, found := strings.Cut(s, openBrace)
		if !found {
			done = append(done, strings.ReplaceAll(strings.ReplaceAll(s, braceComma, ","), closeBrace, "}"))
			continue
		}
		items, after := braceItems(rest)
		if len(items) == 1 {
			items = sequence(items[0])
		}
		if len(items) == 0 {
			todo = append(todo, before+"{"+rest)
		}
		for i := len(items) - 1; i >= 0 && r.spend(len(s)/blockSize); i-- {
			todo = append(todo, before+items[i]+after)
		}
	}
	return done
}

// braceItems splits s, which follows an opening brace, up to the closing one.
func braceItems(s string) (items []string, after string) {
	depth, start := 0, 0
	for i, c := range s {
		switch mark := string(c); {
		case mark == openBrace:
			depth++
		case mark == closeBrace && depth == 0:
			return append(items, s[start:i]), s[i+len(mark):]
		case mark == closeBrace:
			depth--
		case mark == braceComma && depth == 0:
			items = append(items, s[start:i])
			start = i + len(mark)
		}
	}
	return nil, ""
}

func sequence(s string) []string {
	ends := strings.SplitN(s, "..", 3)
	if len(ends) < 2 {
		return nil
	}
	step, format := int64(1), "%d"
	if len(ends) == 3 {
		n, err := strconv.ParseInt(strings.TrimPrefix(ends[2], "-"), 10, 32)
		if err != nil {
			return nil
		}
		step = max(n, 1)
	}
	first, err1 := strconv.ParseInt(ends[0], 10, 48)
	last, err2 := strconv.ParseInt(ends[1], 10, 48)
	switch a, z := ends[0], ends[1]; {
	case len(a) == 1 && len(z) == 1 && isLetter(a[0]) && isLetter(z[0]):
		first = int64(a[0])
		last = int64(z[0])
		format = "%c"
	case err1 != nil || err2 != nil:
		return nil
	case len(a) > 1 && a[0] == '0' || len(z) > 1 && z[0] == '0':
		format = "%0" + strconv.Itoa(min(max(len(a), len(z)), blockSize)) + "d"
	}
	if last < first {
		step = -step
	}
	count := (last-first)/step + 1
	if count > maxFields {
		return []string{hole}
	}
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, first+int64(i)*step)
	}
	return items
}
