package capture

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
	"stet/internal/intake"
	"stet/internal/ops"
	"stet/internal/safefile"
)

// Ask is [ops.Project.Ask] with each of the request's URLs replaced by its
// shots. Only the capture heeds ctx's end: a question that is ready is worth queueing.
func Ask(ctx context.Context, p *ops.Project, req intake.Request, opts Options) (ops.Asked, error) {
	if len(req.URLs) == 0 {
		return ops.Asked{}, intake.Refusal{"views are for screenshots of urls, and there are none"}
	}
	live, err := intake.Prepare(req) // so that a refusal does not wait for a browser
	if err != nil {
		return ops.Asked{}, err
	}
	pages, why := make([]Page, len(req.URLs)), make([]string, len(req.URLs))
	copy(why, req.Why)
	for i, address := range req.URLs {
		pages[i] = Page{Label: string(rune('A' + i)), Address: address, Dir: req.Dir}
		why[i] = cmp.Or(strings.TrimSpace(why[i]), address)
	}
	shots, err := Take(ctx, pages, opts)
	if errors.Is(err, ErrNoBrowser) {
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
	if req.Variants, err = Save(dir, shots); err != nil {
		return ops.Asked{}, err
	}
	// By its pixels, a page that shows the time would be a new question each time.
	views := slices.SortedFunc(slices.Values(opts.Views), func(a, b View) int { return cmp.Compare(a.Name, b.Name) })
	req.URLs, req.Why, req.Origin = nil, why, fmt.Sprint(live.Item.Fingerprint, views)
	asked, err := p.Ask(context.WithoutCancel(ctx), req)
	if err == nil && asked.Existed && !shows(p, asked.ID, shots) {
		opts.warn("the pages look different now, and " + asked.ID + " keeps its earlier shots; to show these, ask in other words")
	}
	return asked, err
}

// shows reports whether an open question has all of these shots.
func shows(p *ops.Project, id string, shots []Shot) bool {
	store, err := p.Store()
	if err != nil {
		return false
	}
	dir := store.ItemDir(canon.Pending, id)
	files, _ := os.ReadDir(dir)
	missing := slices.Clone(shots)
	for _, f := range files {
		kept, _ := safefile.Read(filepath.Join(dir, f.Name()), maxSide*maxSide*4)
		missing = slices.DeleteFunc(missing, func(s Shot) bool { return bytes.Equal(s.PNG, kept) })
	}
	return len(missing) == 0
}
