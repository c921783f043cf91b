package cli

import (
	"time"

	"stet/internal/plain"
)

// ago says how long ago something was, in its largest whole unit.
func ago(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return plain.Count(int(d/time.Minute), "minute") + " ago"
	case d < day:
		return plain.Count(int(d/time.Hour), "hour") + " ago"
	}
	return plain.Count(int(d/day), "day") + " ago"
}
