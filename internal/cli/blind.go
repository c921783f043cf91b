package cli

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"stet/canon"
	"stet/internal/plain"
)

// printBlind shows a question with no file name, address or identity. It
// reports whether a terminal could show all of it.
func (c *console) printBlind(it *canon.Item) (whole bool) {
	c.printf("%s%s\n", c.paint(bold, plain.Line(it.Question)), c.scopeSuffix(it.Globs, it.Tags))
	for _, aside := range []string{it.Notes, it.How} {
		if aside != "" {
			c.printf("%s\n", strings.TrimSpace(aside))
		}
	}
	whole = true
	for _, v := range it.Variants {
		c.printf("\n%s\n", c.paint(bold, plain.Line(v.Label)))
		for _, b := range v.Blocks {
			if caption := blindCaption(it, v, b); caption != "" {
				c.printf("    %s\n", c.paint(faint, caption))
			}
			whole = c.printBlock(b) && whole
		}
	}
	return whole
}

func (c *console) printBlock(b canon.Block) (whole bool) {
	const maxLines = 120
	if b.Text == "" {
		c.printf("    (%s)\n", plain.Line(b.Kind))
		return false
	}
	lines := strings.Split(strings.TrimRight(plain.Text(b.Text), "\n"), "\n")
	for _, line := range lines[:min(len(lines), maxLines)] {
		switch {
		case b.Kind == "diff" && strings.HasPrefix(line, "+"):
			c.printf("    %s\n", c.paint(green, line))
		case b.Kind == "diff" && strings.HasPrefix(line, "-"):
			c.printf("    %s\n", c.paint(red, line))
		default:
			c.printf("    %s\n", line)
		}
	}
	if len(lines) > maxLines {
		c.printf("    (%s)\n", plain.Count(len(lines)-maxLines, "more line"))
	}
	return len(lines) <= maxLines
}

// blindCaption returns a block's view and title, unless the title is taken from the variant's identity.
func blindCaption(it *canon.Item, v canon.Variant, b canon.Block) string {
	if strings.Contains(it.Map[v.Label], b.Title) {
		b.Title = ""
	}
	return plain.Line(b.View + " " + b.Title)
}

// A blindPage is a throwaway file that shows what a terminal cannot, with the
// assets copied beside it under names that say nothing.
type blindPage struct {
	store *canon.Store
	item  *canon.Item
	dir   string
}

const blindPageHead = `<!doctype html><meta charset="utf-8"><title>stet</title>
<style>
:root { color-scheme: light dark; font-family: system-ui }
main { display: flex; gap: 1rem }
section { flex: 1; min-width: 0 }
img { display: block; max-width: 100% }
iframe { width: 100%; height: 80vh }
pre { overflow: auto }
</style>
`

// write makes the page and returns its path.
func (p *blindPage) write() (path string, err error) {
	if p.dir == "" {
		if p.dir, err = p.store.Stage(); err != nil {
			return "", err
		}
	}
	var page strings.Builder
	fmt.Fprintf(&page, "%s<h1>%s</h1>\n<main>\n", blindPageHead, html.EscapeString(p.item.Question))
	for i, v := range p.item.Variants {
		fmt.Fprintf(&page, "<section><h2>%s</h2>\n", html.EscapeString(v.Label))
		for j, b := range v.Blocks {
			fmt.Fprintf(&page, "<p>%s</p>\n%s\n", html.EscapeString(blindCaption(p.item, v, b)), p.element(b, fmt.Sprintf("%d-%d", i+1, j+1)))
		}
		page.WriteString("</section>\n")
	}
	path = filepath.Join(p.dir, "variants.html")
	return path, os.WriteFile(path, []byte(page.String()+"</main>\n"), 0o600)
}

func (p *blindPage) element(b canon.Block, name string) string {
	if b.Text != "" {
		return "<pre>" + html.EscapeString(b.Text) + "</pre>"
	}
	if u, err := url.Parse(b.Href); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		return fmt.Sprintf(`<iframe sandbox="allow-scripts allow-forms allow-same-origin" src="%s"></iframe>
<p><a target="_blank" rel="noopener" href="%[1]s">If the frame is empty, open it alone</a>, which shows its address.</p>`, html.EscapeString(b.Href))
	}
	asset := cmp.Or(b.Src, b.Href)
	name += filepath.Ext(asset)
	switch src := html.EscapeString(name); {
	case p.copyAsset(asset, name) != nil:
		return "<p>This part cannot be shown: its file is missing.</p>"
	case b.Kind == "image":
		return `<img alt="" src="` + src + `">`
	case b.Kind == "audio":
		return `<audio controls src="` + src + `"></audio>`
	default:
		return `<iframe sandbox="allow-scripts allow-forms" src="` + src + `"></iframe>`
	}
}

// copyAsset reads only from the item's own directory, whatever src or a link there says.
func (p *blindPage) copyAsset(src, name string) error {
	from, err := os.OpenInRoot(p.store.ItemDir(canon.Pending, p.item.ID), src)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.Create(filepath.Join(p.dir, name))
	if err != nil {
		return err
	}
	if _, err := io.Copy(to, from); err != nil {
		_ = to.Close()
		return err
	}
	return to.Close()
}

func (p *blindPage) remove() {
	if p.dir != "" {
		_ = os.RemoveAll(p.dir) // what stays is swept with the journals
	}
}

// openInBrowser reports whether it started the system's opener on path.
func openInBrowser(path string) bool {
	opener := exec.Command("xdg-open", path)
	switch {
	case os.Getenv("STET_NO_OPEN") == "1" || os.Getenv("SSH_CONNECTION") != "":
		return false
	case runtime.GOOS == "darwin":
		opener = exec.Command("open", path)
	case runtime.GOOS == "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", path)
	case os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "":
		return false
	}
	if opener.Start() != nil {
		return false
	}
	go func() { _ = opener.Wait() }()
	return true
}
