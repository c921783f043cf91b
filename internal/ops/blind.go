package ops

import (
	"regexp"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/plain"
)

var absoluteName = regexp.MustCompile(`://|(^|\s)(~?/|[A-Za-z]:\\)\S+[/\\]`)
var fileName = regexp.MustCompile(`\S[/\\]\S|\w\.[A-Za-z]\w*\b`)

// BlindCaption returns as much of a block's view and title as may be shown
// before the verdict. A title has to be one that every variant has, since any
// other tells them apart.
func BlindCaption(it *canon.Item, b canon.Block) (view, title string) {
	everyVariantHas := func(same func(canon.Block) bool) bool {
		return !slices.ContainsFunc(it.Variants, func(v canon.Variant) bool { return !slices.ContainsFunc(v.Blocks, same) })
	}
	identifies := func(text string) bool {
		return absoluteName.MatchString(text) || slices.ContainsFunc(it.Variants, func(v canon.Variant) bool {
			return strings.Contains(strings.ToLower(it.Map[v.Label]), strings.ToLower(text))
		})
	}
	if everyVariantHas(func(o canon.Block) bool { return o.View == b.View }) || !identifies(b.View) && !fileName.MatchString(b.View) {
		view = plain.Line(b.View)
	}
	if everyVariantHas(func(o canon.Block) bool { return o.Title == b.Title }) && !identifies(b.Title) {
		title = plain.Line(b.Title)
	}
	return view, title
}
