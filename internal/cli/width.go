package cli

import (
	"slices"
	"strings"

	"golang.org/x/text/width"

	"stet/internal/plain"
)

// displayWidth returns how many terminal columns text takes. East Asian characters and emoji take two.
func displayWidth(text ...rune) int {
	columns := len(text)
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

// lastColumns keeps as much of the end of text as fits in a number of columns.
func lastColumns(text string, columns int) string {
	runes := []rune(text)
	for i, r := range slices.Backward(runes) {
		columns -= displayWidth(r)
		if columns < 1 {
			return "…" + string(runes[i+1:])
		}
	}
	return text
}

// wrapColumn breaks lines into rows that are padded to a number of columns.
func wrapColumn(lines []string, columns int) (rows []string) {
	for _, line := range lines {
		rest := []rune(strings.ReplaceAll(plain.Text(line), "\t", "    "))
		for {
			row := rest[:rowLength(rest, columns)]
			rows = append(rows, string(row)+strings.Repeat(" ", columns-displayWidth(row...)))
			rest = rest[len(row):]
			if len(rest) == 0 {
				break
			}
		}
	}
	return rows
}

// rowLength returns how much of text goes in one row: up to a space, if the row's second half has one.
func rowLength(text []rune, columns int) int {
	n := min(len(text), columns)
	for displayWidth(text[:n]...) > columns {
		n--
	}
	for end := n; n < len(text) && end > n/2; end-- {
		if text[end-1] == ' ' {
			return end
		}
	}
	return n
}
