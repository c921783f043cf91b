package question

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// A block is a [canon.Block] with what is known of the file behind it.
type block struct {
	canon.Block
	source  string // the file as the asker named it
	path    string // that file's path, resolved against the request's Dir
	size    int64
	sum     string // the hash of its contents
	refused bool
}

func (b *block) isAsset() bool { return b.path != "" && fileTypes[b.Kind] != nil }
func (b *block) ext() string   { return strings.ToLower(filepath.Ext(b.source)) }

// inspect checks a block without reading its file, and counts its size.
func (r *validation) inspect(b *block) error {
	r.textBytes += int64(len(b.Text) + len(b.Title) + len(b.View) + len(b.Lang) + len(b.Path) + len(b.Src) + len(b.Href))
	if err := b.checkFields(); err != nil {
		return err
	}
	if name := b.Src + b.Href; hasScheme.MatchString(name) {
		return checkAddress(b.Kind, name)
	} else if name != "" {
		b.source = name
	}
	if b.source == "" {
		return nil
	}
	b.path = b.source
	if !filepath.IsAbs(b.path) {
		b.path = filepath.Join(r.Dir, b.path)
	}
	f, info, err := safefile.Open(b.path, math.MaxInt64)
	if err != nil {
		return b.fileError(err)
	}
	_ = f.Close()
	b.size = info.Size()
	switch {
	case b.size == 0:
		return fmt.Errorf("%s is empty", b.source)
	case !b.isAsset():
		r.textBytes += b.size
	case ContentType(b.Kind, b.source) == "":
		return fmt.Errorf("%s cannot be shown as %s: its name must end in one of %s", b.source, b.Kind, extensionsOf(b.Kind))
	default:
		r.assetBytes += b.size
	}
	return nil
}

// checkFields requires the field that holds the content for the block's kind, and forbids the others.
func (b *block) checkFields() error {
	want, ok := map[string]string{
		"text": "text", "code": "text", "diff": "text", "image": "src", "audio": "src", "url": "href",
	}[b.Kind]
	if !ok {
		return fmt.Errorf("the kind %q is not text, code, diff, image, audio or url", plain.Clip(b.Kind, 40))
	}
	for _, field := range [][2]string{{"text", b.Text}, {"src", b.Src}, {"href", b.Href}} {
		if field[0] != want && field[1] != "" {
			return fmt.Errorf("a block of kind %s takes %q, not %q", b.Kind, want, field[0])
		}
	}
	if strings.TrimSpace(b.Text+b.Src+b.Href+b.source) == "" {
		return fmt.Errorf("its %s is empty", want)
	}
	return nil
}

// One letter before the colon is a Windows drive.
var hasScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+:`)

func checkAddress(kind, address string) error {
	shown := plain.Clip(address, 80)
	if kind != "url" {
		return fmt.Errorf("%s is an address, and an %s must be a file: save it first", shown, kind)
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return fmt.Errorf("%s is not an http:// or https:// address, or the path of an HTML file", shown)
	}
	return nil
}

func (b *block) fileError(err error) error {
	name := plain.Clip(b.source, 200)
	switch {
	case b.Kind == "code" && strings.Contains(b.source, "\n"):
		return errors.New("code takes file names; give the code itself as a block of kind code")
	case errors.Is(err, fs.ErrNotExist) && b.Kind == "url":
		return fmt.Errorf("there is no file %s, and an address starts with http:// or https://", name)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no file %s", name)
	}
	return fmt.Errorf("cannot read %s: %w", name, safefile.Cause(err))
}

// load reads a block's file: code into the block, and an asset only to hash it.
func (r *validation) load(b *block) error {
	if b.isAsset() {
		sum := sha256.New()
		if err := b.copyTo(sum); err != nil {
			return b.fileError(err)
		}
		b.sum = string(sum.Sum(nil))
		if b.Kind == "url" {
			r.warnOfLocalResources(b)
		} else if b.ext() != ".svg" && isText(b.path) {
			r.warn("%s holds text, not %s data, so the person will see an error in its place", b.source, b.Kind)
		}
	} else if b.path != "" {
		data, err := safefile.Read(b.path, b.size)
		if err == nil {
			b.Text, _, err = plain.Decode(data)
		}
		if err != nil {
			return b.fileError(err)
		}
		b.Text = plain.Repair(b.Text)
		b.Lang = strings.TrimPrefix(b.ext(), ".")
		if b.Lang == "diff" || b.Lang == "patch" { // shown as code, its headers would name its files
			b.Kind, b.Lang = "diff", ""
		}
	}
	b.Text = strings.ReplaceAll(b.Text, "\r\n", "\n")
	return nil
}

// isText reports whether a file holds text, such as the error page that a failed
// download leaves under an image's name.
func isText(path string) bool {
	f, _, err := safefile.Open(path, math.MaxInt64)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 512)
	n, _ := f.Read(start)
	return strings.HasPrefix(http.DetectContentType(start[:n]), "text/")
}

// copyTo streams the file, and fails if it is no longer the size that was counted.
func (b *block) copyTo(w io.Writer) error {
	f, _, err := safefile.Open(b.path, math.MaxInt64)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	n, err := io.Copy(w, io.LimitReader(f, b.size+1))
	if err == nil && n != b.size {
		return errors.New("it is still being written")
	}
	return err
}

var pageResource = regexp.MustCompile(`(?i)(?:\ssrc|<link\b[^>]*\shref)\s*=\s*["']?([^"'\s>]+)`)

// warnOfLocalResources warns if an HTML file loads local files, which are not copied with it.
func (r *validation) warnOfLocalResources(b *block) {
	page, _ := safefile.Read(b.path, maxTextBytes) // a larger page has its resources inline
	for _, m := range pageResource.FindAllSubmatch(page, -1) {
		if ref := string(m[1]); !hasScheme.MatchString(ref) && !strings.HasPrefix(ref, "//") {
			r.warn("%s loads %s, which is not copied with it: inline that, or serve the page and give its address", b.source, plain.Clip(ref, 80))
			return
		}
	}
}
