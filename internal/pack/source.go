package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/secret"
)

// protocols are the ways by which a source may be reached. None of them names a command to run.
var protocols = []string{"file", "git", "http", "https", "ssh"}

// rulesFiles are where a source may keep its rules, in order of preference.
var rulesFiles = []string{".stet/" + rulesName, rulesName}

var (
	transport = regexp.MustCompile(`^[\w+.-]*::`)
	dashHost  = regexp.MustCompile(`^([^/]*@)?\[?-`)
	refName   = regexp.MustCompile(`^([\pL\pN_][\pL\pN_./+@#=-]*)?$`)
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
)

// IsPath reports whether git would take a source for a path, and not for an address.
func IsPath(source string) bool {
	before, _, hasColon := strings.Cut(source, ":")
	return !hasColon || strings.Contains(before, "/") || filepath.VolumeName(source) != ""
}

// Clean returns a source as it may be shown and committed, with no credential.
// It refuses one that git could take for anything but a place, without quoting it.
func Clean(source string) (string, error) {
	switch {
	case source == "" || plain.Text(source) != source || strings.ContainsAny(source, "\n\t"):
		return "", errors.New("the source is empty or holds a control character")
	case source[0] == '-' || !IsPath(source) && dashHost.MatchString(source):
		return "", errors.New("the source looks like an option")
	case transport.MatchString(source):
		return "", errors.New("the source names a transport that runs a command")
	case !IsPath(source) && strings.Contains(source, "://"):
		u, err := url.Parse(source)
		switch {
		case err != nil || strings.ContainsAny(source, "?#"):
			return "", errors.New("the source is not a plain address; leave credentials to git's credential helper, and name a branch with --ref")
		case !slices.Contains(protocols, u.Scheme):
			return "", fmt.Errorf("the source's transport is none of %s", strings.Join(protocols, ", "))
		case dashHost.MatchString(u.Host) || strings.HasPrefix(u.User.Username(), "-"):
			return "", errors.New("the source looks like an option")
		}
		if u.User != nil {
			name := u.User.Username()
			u.User = nil
			if u.Scheme == "ssh" { // elsewhere the name is often a token
				u.User = url.User(name)
			}
			source = u.String()
		}
	}
	if kind := secret.Find(source); kind != "" {
		return "", fmt.Errorf("the source holds what looks like %s, which would be committed", kind)
	}
	return source, nil
}

// NameFor suggests a name from the last part of a source. It may not be a valid one.
func NameFor(source string) string {
	source = strings.NewReplacer(":", "/", `\`, "/").Replace(source)
	for _, end := range []string{"/", ".git", ".stet", "/"} {
		source = strings.TrimSuffix(source, end)
	}
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(path.Base(source)), "-"), "-")
}

// Fetch returns the text of a source's rules, and the record to keep with it.
// A relative path is read from root. Nothing outside a temporary folder changes.
func Fetch(ctx context.Context, root, source, ref string) (text string, r Record, err error) {
	if r.Source, err = Clean(source); err != nil {
		return "", r, err
	}
	r.Ref = ref
	if !refName.MatchString(ref) {
		return "", r, errors.New("the ref is not the name of a branch, a tag or a commit")
	}
	if IsPath(source) && !filepath.IsAbs(source) {
		source = filepath.Join(root, source)
	}
	has := func(name string) bool { return safefile.Exists(filepath.Join(source, name)) }
	if !IsPath(source) || has(".git") || has("HEAD") && has("objects") {
		text, r.Commit, err = git.FetchFile(ctx, source, cmp.Or(ref, "HEAD"), rulesFiles, maxBytes)
	} else {
		text, err = readFolder(source, ref)
	}
	if errors.Is(err, git.ErrNoFile) {
		err = errors.New("it has no committed .stet/RULES.md or RULES.md")
	}
	if err == nil {
		text, err = decodeText([]byte(text))
	}
	if ctx.Err() != nil {
		err = errors.New("the fetch was interrupted")
	}
	if err != nil {
		return "", r, fmt.Errorf("cannot take rules from %s: %s", r.Source, secret.Mask(err.Error()))
	}
	r.Digest = digest(text)
	return text, r, nil
}

func readFolder(dir, ref string) (string, error) {
	if !safefile.IsDir(dir) {
		return "", errors.New("there is no such folder")
	} else if ref != "" {
		return "", errors.New("it is not the top of a git repository, so it has no refs")
	}
	for _, name := range rulesFiles {
		file := filepath.Join(dir, name)
		if !safefile.Exists(file) {
			continue
		}
		if safefile.IsLink(file) || !safefile.Within(dir, file) {
			return "", fmt.Errorf("its %s is a link", name)
		}
		data, err := safefile.Read(file, maxBytes)
		return string(data), safefile.Cause(err)
	}
	return "", errors.New("it has no .stet/RULES.md or RULES.md")
}
