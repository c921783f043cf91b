package cli

import (
	"strings"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/plain"
)

// printBlind shows a question with no file name, address or identity. Its
// texts share room characters evenly. It reports whether that was all of it.
func (c *console) printBlind(it *canon.Item, room int) (whole bool) {
	c.printf("%s%s\n", c.paint(bold, plain.Line(it.Question)), c.scopeSuffix(it.Globs, it.Tags))
	for _, aside := range []string{it.Notes, it.How} {
		if aside != "" {
			c.printf("%s\n", plain.Clip(strings.TrimSpace(aside), room/4))
		}
	}
	whole = true
	for _, v := range it.Variants {
		c.printf("\n%s\n", c.paint(bold, plain.Line(v.Label)))
		for _, b := range v.Blocks {
			view, title := ops.BlindCaption(it, b)
			if caption := plain.Line(view + " " + title); caption != "" {
				c.printf("    %s\n", c.paint(faint, caption))
			}
			whole = c.printBlock(b, max(room/len(it.Variants)/len(v.Blocks), 20)) && whole
		}
	}
	return whole
}

func (c *console) printBlock(b canon.Block, room int) (whole bool) {
	const maxLines = 120
	if b.Text == "" {
		c.printf("    (%s)\n", plain.Line(b.Kind))
		return false
	}
	text := strings.TrimRight(plain.Text(b.Text), "\n")
	shown := plain.Clip(text, room)
	lines := strings.Split(shown, "\n")
	for _, line := range lines[:min(len(lines), maxLines)] {
		switch {
		case b.Kind == "diff" && strings.HasPrefix(line, "+"):
			c.printf("    %s\n", c.paint(green, line))
		case b.Kind == "diff" && strings.HasPrefix(line, "-"):
			c.printf("    %s\n", c.paint(red, line))
		default:
			c.printf("    %s\n", line)
		}
	}
	if len(lines) > maxLines {
		c.printf("    (%s)\n", plain.Count(len(lines)-maxLines, "more line"))
	}
	return len(lines) <= maxLines && shown == text
}
