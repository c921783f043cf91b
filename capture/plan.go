package capture

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"stet/internal/plain"
	"stet/internal/safefile"
)

const (
	maxViews = 8
	maxSide  = 8000 // pixels
)

// A Mistake is an error in what was asked for, such as a bad view or label.
type Mistake struct{ error }

func mistakef(format string, args ...any) error { return Mistake{fmt.Errorf(format, args...)} }

// A View is a window, in CSS pixels.
type View struct {
	Name          string
	Width, Height int
}

func (v View) String() string {
	size := fmt.Sprintf("%dx%d", v.Width, v.Height)
	if v.Name == size {
		return size
	}
	return v.Name + " " + size
}

// isPhone reports whether a view has a phone's size, upright or on its side.
func (v View) isPhone() bool { return v.Width <= 500 || v.Height <= 500 && v.Width <= 950 }

var (
	sizePattern = regexp.MustCompile(`^(\d+)[xX](\d+)$`)
	hasScheme   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+:`) // one letter is a Windows drive

	knownSizes = map[string]string{"desktop": "1280x800", "tablet": "820x1180", "mobile": "390x780", "phone": "390x780"}
)

// isName accepts a label or a view's name, which become parts of a file's name.
func isName(name string) bool {
	for i, r := range []rune(name) {
		allowed := unicode.IsLetter(r) || unicode.IsDigit(r) || i > 0 && strings.ContainsRune("._-", r)
		if i == 40 || !allowed {
			return false
		}
	}
	return name != ""
}

// ParseViews reads lists such as "desktop:1280x800,mobile,600x400". Its error is a [Mistake].
func ParseViews(lists ...string) ([]View, error) {
	var views []View
	for given := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		given = strings.TrimSpace(given)
		name, size, sized := strings.Cut(given, ":")
		if !sized {
			size = cmp.Or(knownSizes[name], name)
		}
		m := sizePattern.FindStringSubmatch(size)
		if m == nil || !isName(name) {
			return nil, mistakef("%q is not a view: give NAME:WIDTHxHEIGHT, or desktop, tablet or mobile", plain.Clip(given, 60))
		}
		v := View{Name: name}
		v.Width, _ = strconv.Atoi(m[1]) // too many digits give the largest int
		v.Height, _ = strconv.Atoi(m[2])
		switch {
		case min(v.Width, v.Height) < 1 || max(v.Width, v.Height) > maxSide:
			return nil, mistakef("the sides of the view %s must be 1 to %d pixels", name, maxSide)
		case slices.ContainsFunc(views, func(o View) bool { return strings.EqualFold(o.Name, name) }):
			return nil, mistakef("two views are named %s", name)
		case len(views) == maxViews:
			return nil, mistakef("there are more than %d views", maxViews)
		}
		views = append(views, v)
	}
	return views, nil
}

// A Page is something to shoot.
type Page struct {
	Label   string
	Address string // an http(s) or file URL, or a file's path
	Dir     string // where a relative path starts
}

// String is the address, fit for a message.
func (p Page) String() string { return brief(p.Address) }

// brief shortens text to one line for a message.
func brief(text string) string { return plain.Clip(plain.Line(text), 120) }

// ParsePage reads LABEL=URL. Its error is a [Mistake].
func ParsePage(arg string) (Page, error) {
	label, address, _ := strings.Cut(arg, "=")
	if address == "" || strings.ContainsAny(label, ":?") {
		return Page{}, mistakef("%q is not LABEL=URL, such as A=http://localhost:3000", brief(arg))
	}
	return Page{Label: label, Address: address}, nil
}

// url returns what to give the browser.
func (p Page) url() (string, error) {
	if hasScheme.MatchString(p.Address) {
		u, err := url.Parse(p.Address)
		isWeb := err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
		isFile := err == nil && u.Scheme == "file"
		if !isWeb && !isFile {
			return "", mistakef("%s is not an http://, https:// or file:// address, or the path of a file", p)
		}
		return p.Address, nil
	}
	path := p.Address
	if !filepath.IsAbs(path) {
		var err error
		if path, err = filepath.Abs(filepath.Join(p.Dir, path)); err != nil {
			return "", err
		}
	}
	f, _, err := safefile.Open(path, math.MaxInt64)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no file %s, and an address starts with http:// or https://", p)
	} else if err != nil {
		return "", err
	}
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return u.String(), f.Close()
}

// plan lists the shots to take, after every check that needs no browser.
func plan(pages []Page, views []View) ([]Shot, error) {
	var shots []Shot
	files := map[string]bool{}
	for _, p := range pages {
		if !isName(p.Label) {
			return nil, mistakef("%q is not a label: use up to 40 letters, digits, dots, dashes or underscores", brief(p.Label))
		}
		if _, err := p.url(); err != nil {
			return nil, err
		}
		for _, v := range views {
			s := Shot{Page: p, View: v}
			if files[strings.ToLower(s.file())] {
				return nil, mistakef("two shots would be named %s: give each page a label of its own", s.file())
			}
			files[strings.ToLower(s.file())] = true
			shots = append(shots, s)
		}
	}
	if len(shots) == 0 {
		return nil, mistakef("there is no page to capture")
	}
	return shots, nil
}
