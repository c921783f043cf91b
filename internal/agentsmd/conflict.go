package agentsmd

import (
	"fmt"
	"slices"
	"strings"

	"stet/internal/markdown"
)

// A conflict is one place where a merge kept both sides.
type conflict struct {
	ours, base, theirs []string
	end                int // its last line
}

// conflictAt reads the conflict that line i opens, if it does.
func conflictAt(lines []string, i int) (c conflict, ok bool) {
	is := func(line, char string) bool {
		mark, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		return len(mark) >= 7 && strings.Trim(mark, char) == ""
	}
	if !is(lines[i], "<") {
		return c, false
	}
	side := &c.ours
	for c.end = i + 1; c.end < len(lines) && !is(lines[c.end], "<"); c.end++ {
		switch line := lines[c.end]; {
		case is(line, ">"):
			return c, side == &c.theirs
		case is(line, "|") && side == &c.ours:
			side = &c.base
		case is(line, "=") && side != &c.theirs:
			side = &c.theirs
		default:
			*side = append(*side, line)
		}
	}
	return c, false
}

// scanSide reads lines that start inside a block or outside. It reports where
// they end, whether they hold a marker, and whether they hold a person's text.
func scanSide(lines []string, inside bool) (endsInside, marked, personal bool) {
	for _, line := range lines {
		switch line = strings.TrimSpace(line); {
		case markdown.BeginsBlock(line), line == endMarker:
			inside = line != endMarker
			marked = true
		case !inside && line != "":
			personal = true
		}
	}
	return inside, marked, personal
}

// resolveBlockConflicts takes our side of each conflict that holds a block's marker and no
// text of the person's. Other conflicts stay: one within a block goes when that is rebuilt.
func resolveBlockConflicts(text string) (string, error) {
	if !strings.Contains(text, "<<<<<<<") {
		return text, nil
	}
	lines := slices.Collect(strings.Lines(text))
	var kept []string
	fences, inside := markdown.Fences{Lines: lines}, false
	for i := 0; i < len(lines); i++ {
		if !inside && fences.Hide(i) {
			kept = append(kept, lines[i])
			continue
		}
		c, ok := conflictAt(lines, i)
		if !ok {
			inside, _, _ = scanSide(lines[i:i+1], inside)
			kept = append(kept, lines[i])
			continue
		}
		oursInside, oursMarked, oursPersonal := scanSide(c.ours, inside)
		theirsInside, theirsMarked, theirsPersonal := scanSide(c.theirs, inside)
		switch {
		case !oursMarked && !theirsMarked:
			kept = append(kept, lines[i:c.end+1]...)
		case oursPersonal || theirsPersonal || oursInside != theirsInside:
			return "", fmt.Errorf("the merge conflict at line %d takes in other text as well as the stet block; resolve it, keeping either side of the block", i+1)
		default:
			kept = append(kept, c.ours...)
		}
		i = c.end
		inside = oursInside
	}
	return strings.Join(kept, ""), nil
}
