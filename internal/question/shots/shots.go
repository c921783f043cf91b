// Package shots asks a question whose variants are screenshots of pages.
//
// Start with [Ask]. It stands apart from ops, so that only the commands that
// take screenshots link a browser's driver.
package shots

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/capture"
	"stet/internal/ops"
	"stet/internal/question"
	"stet/internal/safefile"
)

// Ask is [ops.Project.Ask] with each of the request's URLs replaced by its
// shots. Cancelling ctx stops the capture, but once that is done the question is queued.
func Ask(ctx context.Context, p *ops.Project, req question.Request, opts capture.Options) (ops.Asked, error) {
	if err := ops.CheckAttended(); err != nil {
		return ops.Asked{}, err
	}
	if len(req.URLs) == 0 {
		return ops.Asked{}, question.Refusal{"views are for screenshots of urls, and there are none"}
	}
	live, err := question.Prepare(req) // so that a refusal does not wait for a browser
	if err != nil {
		return ops.Asked{}, err
	}
	pages, why := make([]capture.Page, len(req.URLs)), make([]string, len(req.URLs))
	copy(why, req.Why)
	for i, address := range req.URLs {
		pages[i] = capture.Page{Label: string(rune('A' + i)), Address: address, Dir: req.Dir}
		why[i] = cmp.Or(strings.TrimSpace(why[i]), address)
	}
	shots, err := capture.Take(ctx, pages, opts)
	if errors.Is(err, capture.ErrNoBrowser) {
		err = fmt.Errorf("%w; or ask with no views, to show the pages live", err)
	}
	if err != nil {
		return ops.Asked{}, fmt.Errorf("not asked: %w", err)
	}
	dir, err := os.MkdirTemp("", "stet-shots-")
	if err != nil {
		return ops.Asked{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if dir, err = filepath.Abs(dir); err != nil {
		return ops.Asked{}, err
	}
	if req.Variants, err = capture.Save(dir, shots); err != nil {
		return ops.Asked{}, err
	}
	// A repeat is recognised by its addresses and views. By its pixels, a page that
	// shows the time would be a new question each time.
	views := slices.SortedFunc(slices.Values(opts.Views), func(a, b capture.View) int { return cmp.Compare(a.Name, b.Name) })
	req.Origin = fmt.Sprint(live.Item.Fingerprint, views)
	req.URLs = nil
	req.Why = why
	asked, err := p.Ask(context.WithoutCancel(ctx), req)
	if err == nil && asked.Existed && opts.Warn != nil && !hasShots(p, asked.ID, shots) {
		opts.Warn("the pages look different now, and " + asked.ID + " keeps its earlier shots; to show these, ask in other words")
	}
	return asked, err
}

// hasShots reports whether an open question has all of these shots.
func hasShots(p *ops.Project, id string, shots []capture.Shot) bool {
	store, err := p.Store()
	if err != nil {
		return false
	}
	dir := store.ItemDir(canon.Pending, id)
	files, _ := os.ReadDir(dir)
	missing := slices.Clone(shots)
	largest := slices.MaxFunc(shots, func(a, b capture.Shot) int { return len(a.PNG) - len(b.PNG) })
	for _, f := range files {
		kept, _ := safefile.Read(filepath.Join(dir, f.Name()), int64(len(largest.PNG)))
		missing = slices.DeleteFunc(missing, func(s capture.Shot) bool { return bytes.Equal(s.PNG, kept) })
	}
	return len(missing) == 0
}
