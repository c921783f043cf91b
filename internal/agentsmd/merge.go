package agentsmd

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"

	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// A Side is one of the three versions of a file in a merge.
type Side struct{ Path, Label string }

// Merge merges a block file as git's driver: the person's text as git would, and
// the block rule by rule. The result replaces ours, with conflict markers
// unless it is clean. After an error nothing has been written.
func Merge(ctx context.Context, base, ours, theirs Side, markerSize int) (clean bool, err error) {
	sides := [3]Side{base, ours, theirs}
	var docs [3]*document
	var encodings [3]plain.Encoding
	for i, side := range sides {
		data, err := safefile.Read(side.Path, maxFileBytes)
		if err != nil {
			return false, err
		}
		var text string
		if text, encodings[i], err = plain.Decode(data); err != nil {
			return false, err
		}
		if docs[i], err = parse(text); err != nil {
			return false, err
		}
	}
	was, a, b := docs[0], docs[1], docs[2]
	result := *a
	if a.block == "" {
		result = *b
	}
	result.opts = Options{changedSide(was.opts.All, a.opts.All, b.opts.All), changedSide(was.opts.Budget, a.opts.Budget, b.opts.Budget)}
	merged := mergeBlocks(parseBlock(was.body()), parseBlock(a.body()), parseBlock(b.body()), result.opts.Budget)
	wanted := changedSide(was.block != "", a.block != "", b.block != "")
	if merged.intro == heading && !result.own { // with no pointer, a block comes and goes with its rules
		wanted = len(merged.items)+merged.heldBack > 0
	}

	// With the same block in all three, or none, git sees only the person's changes.
	inPlace := wanted && was.block != "" && a.block != "" && b.block != ""
	result.put(merged.String())
	var texts [3]string
	for i, d := range docs {
		if inPlace {
			d.block = result.block
		} else {
			d.cut()
		}
		texts[i] = d.String()
	}
	text, clean, err := mergeText(ctx, sides, texts, markerSize)
	if err != nil {
		return false, err
	}
	if wanted && !inPlace {
		d := &document{before: text, lineEnd: result.lineEnd, own: result.own, opts: result.opts}
		d.put(merged.String())
		text = d.String()
	}
	return clean, safefile.Write(ours.Path, changedSide(encodings[0], encodings[1], encodings[2]).Encode(text), 0o666)
}

// changedSide returns the side that changed, or ours if both did.
func changedSide[T comparable](base, ours, theirs T) T {
	if ours == base {
		return theirs
	}
	return ours
}

// mergeText has git merge the texts of base, ours and theirs.
func mergeText(ctx context.Context, sides [3]Side, texts [3]string, markerSize int) (text string, clean bool, err error) {
	if base, ours, theirs := texts[0], texts[1], texts[2]; ours == base || theirs == base || ours == theirs {
		return changedSide(base, ours, theirs), true, nil
	}
	dir, err := os.MkdirTemp("", "stet-merge-")
	if err != nil {
		return "", false, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	args := []string{"--marker-size=" + strconv.Itoa(markerSize)}
	for _, i := range []int{1, 0, 2} {
		name := [...]string{"base", "ours", "theirs"}[i]
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(texts[i]), 0o600); err != nil {
			return "", false, err
		}
		args = append(args, "-L", cmp.Or(sides[i].Label, name), path)
	}
	return git.MergeFile(ctx, args...)
}
