package agenttext

import (
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/anchor"
	"stet/internal/plain"
)

// AnchoredNote is [Note] with where its anchor is, or that it is gone and what to do about that.
func AnchoredNote(e canon.Entry, place anchor.Place) string {
	line := Note(e)
	switch {
	case place.Stale:
		return strings.Replace(line, ": ", " (stale): ", 1) + " [The code that it was about, " + Inert(plain.Clip(e.Anchor, 80)) +
			", is no longer in its files. Unless stet notes finds it moved, replace it with stet_note (replaces: " + e.ID + "), or run: stet note remove " + e.ID + "]"
	case place.File == "":
		return line
	case place.Moved:
		return line + " [moved to " + Inert(plain.Clip(place.File, 200)) + ":" + strconv.Itoa(place.Line) + "]"
	}
	return line + " [at " + Inert(plain.Clip(place.File, 200)) + ":" + strconv.Itoa(place.Line) + "]"
}
