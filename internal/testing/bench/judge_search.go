package main

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/go-rod/rod"
)

// searches are each typed into an empty field, and timed until the rows that they find have been painted.
var searches = []struct{ name, text string }{
	{"search for a word", "cached"},
	{"search for words", "cache area 3"},
	{"search for a path", "src/area3/file.go"},
}

// clearSearch leaves no row on show, so that every search has to draw its own.
const clearSearch = `$(".finder input").value = "nothing-has-this"; $(".finder input").dispatchEvent(new Event("input"))`

// searchRows compares the canon's search at two sizes.
func (b *bench) searchRows(page *rod.Page) error {
	step := func(action, result string) (time.Duration, error) {
		ms, err := page.Eval(fmt.Sprintf(judgeStep, false, action, result))
		if err != nil {
			return 0, err
		}
		return time.Duration(ms.Value.Num() * float64(time.Millisecond)), nil
	}
	var urls [2]string
	for i, entries := range []int{100, 10_000} {
		home := filepath.Join(b.scratch, fmt.Sprint("search", entries))
		root := filepath.Join(home, "project")
		if err := makeCanon(root, entries, noPacks); err != nil {
			return err
		}
		url, stop, err := b.serve(home, root)
		if err != nil {
			return err
		}
		defer stop()
		urls[i] = url
	}
	samples := make([][2][]time.Duration, len(searches))
	for range 2 {
		for i, url := range urls {
			if err := page.Navigate(url); err != nil {
				return err
			}
			if _, err := step("", `$(".stage")`); err != nil {
				return err
			}
			if _, err := step(`$("#show-canon").click()`, `$(".entry")`); err != nil {
				return err
			}
			for n := range len(searches) * max(5, b.runs/20) {
				k := n % len(searches)
				if _, err := step(clearSearch, `$(".notice")`); err != nil {
					return err
				}
				took, err := step(fmt.Sprintf(`$(".finder input").value = %q; $(".finder input").dispatchEvent(new Event("input"))`, searches[k].text), `$(".entry")`)
				if err != nil {
					return fmt.Errorf("%s: %w", searches[k].name, err)
				}
				samples[k][i] = append(samples[k][i], took)
			}
		}
	}
	fmt.Fprintln(b.table, "canon screen\t10,000 entries ms\t100 entries ms\tratio\tlimit")
	for k, search := range searches {
		few, many := median(samples[k][0]), median(samples[k][1])
		fmt.Fprintf(b.table, "%s\t%.0f\t%.0f\t%s\t2x\n", search.name, many, few, b.against(many/few, 2, "%.2fx"))
	}
	return nil
}
