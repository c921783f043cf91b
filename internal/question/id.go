package question

import (
	"cmp"
	"regexp"
	"strings"
)

const maxSlugBytes = 40

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// Windows keeps these names for devices, so no directory can have them.
var deviceName = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`)

// Slug returns the id to try first for a question that was given none.
func Slug(question string) string {
	slug := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(question), "-"), "-")
	slug = strings.TrimRight(slug[:min(len(slug), maxSlugBytes)], "-")
	return cmp.Or(deviceName.ReplaceAllString(slug, ""), "decision")
}
