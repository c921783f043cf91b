package question

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/plain"
)

const maxIdentityChars = 200

// An asset is a file to copy, and its name in the item's directory.
type asset struct {
	from block
	name string
}

// blind fills in the item's variants. Shuffled ones are lettered afresh, since
// a label such as "grid" would either give its variant away or mislead.
func (d *Draft) blind(variants []variant, keepOrder bool) {
	if !keepOrder {
		rand.Shuffle(len(variants), func(i, j int) { variants[i], variants[j] = variants[j], variants[i] })
	}
	d.Item.Map = map[string]string{}
	for i, v := range variants {
		shown := canon.Variant{Label: letter(i)}
		if keepOrder {
			shown.Label = v.label
		}
		for _, b := range v.blocks {
			if b.isAsset() {
				name := fmt.Sprintf("%s-%d%s", shown.Label, len(d.assets)+1, b.ext())
				d.assets = append(d.assets, asset{b, name})
				if b.Kind == "url" {
					b.Href = name
				} else {
					b.Src = name
				}
			}
			b.Title, b.View = plain.Line(b.Title), plain.Line(b.View)
			shown.Blocks = append(shown.Blocks, b.Block)
		}
		d.Item.Map[shown.Label] = plain.Clip(plain.Line(v.identity), maxIdentityChars)
		d.Item.Variants = append(d.Item.Variants, shown)
	}
}

// CopyAssets puts the files that the item refers to in dir.
func (d *Draft) CopyAssets(dir string) error {
	for _, a := range d.assets {
		f, err := os.OpenFile(filepath.Join(dir, a.name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			err = errors.Join(a.from.copyTo(f), f.Sync(), f.Close())
		}
		if err != nil {
			return fmt.Errorf("cannot copy %s: %w", plain.Line(a.from.source), err)
		}
	}
	return nil
}

// digest returns a hash that is equal for variants that would look the same, whatever their titles
// and file names. It is empty if a block was refused.
func (v variant) digest() string {
	sum := sha256.New()
	for _, b := range v.blocks {
		content := strings.TrimRight(b.Text, "\n") + b.Href // white space can be the point of code
		switch {
		case b.refused:
			return ""
		case b.isAsset():
			content = b.sum
		case b.Kind == "text":
			content = strings.TrimSpace(b.Text)
		}
		_, _ = fmt.Fprintf(sum, "%q %q %q %q\n", b.Kind, b.View, b.Path, content)
	}
	return string(sum.Sum(nil))
}

// refuseIdentical refuses each variant that looks the same as an earlier one.
func (r *validation) refuseIdentical() {
	first := map[string]string{}
	for _, v := range r.variants {
		digest := v.digest()
		if twin, ok := first[digest]; ok {
			r.refuse("%s and %s are identical, so there is nothing to judge between them", twin, v.name)
		} else if digest != "" && len(v.blocks) > 0 {
			first[digest] = v.name
		}
	}
}

// fingerprint returns the hash by which a repeated question is recognised. It
// ignores the variants' order, so it reveals nothing of the shuffle.
func (r *validation) fingerprint() string {
	var digests []string
	for _, v := range r.variants {
		digests = append(digests, v.digest())
	}
	slices.Sort(digests)
	if r.Origin != "" {
		digests = []string{r.Origin}
	}
	sum := sha256.Sum256([]byte(strings.Join(digests, "") + strings.ToLower(plain.Line(r.Question))))
	return fmt.Sprintf("%x", sum[:12])
}
