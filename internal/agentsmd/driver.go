package agentsmd

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// The merge driver is set up in two files of the clone, neither of them
// committed: config says what it is, and info/attributes which files it merges.

// What "stet merge-driver" prints once it has written the result. Any other
// answer, such as that of a missing or an older stet, leaves the merge to git.
const (
	DriverMerged   = "merged"
	DriverConflict = "conflict"
)

const (
	driverSection = "merge.stet"
	driverHeader  = `[merge "stet"]`
	driverSetting = " merge=stet"
	sectionPrefix = "# Added by stet for its generated blocks in "
)

// driverCommand tries the stet beside this program, then the one on PATH.
func driverCommand() string {
	programs := "stet"
	if self, err := os.Executable(); err == nil {
		beside := filepath.ToSlash(filepath.Join(filepath.Dir(self), "stet"))
		programs = strings.ReplaceAll(plain.ShellWord(beside), "%", "%%") + " stet"
	}
	return "for stet in " + programs + `; do case $(STET_MERGING=%P "$stet" merge-driver %O %A %B %L %S %X %Y 2>/dev/null) in ` +
		DriverMerged + ") exit 0;; " + DriverConflict + ") exit 1;; esac; done; " +
		"case /%P in */.stet/*) union=--union;; *) union=;; esac; git merge-file $union --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1"
}

// A clone is the git repository around a project.
type clone struct {
	git.Checkout
	project            string // its path in the checkout
	config, attributes string
}

func findClone(root string) (c clone, ok bool) {
	root = safefile.Resolve(root)
	c.Checkout, ok = git.Around(root)
	if !ok {
		return c, false
	}
	c.config, c.attributes = filepath.Join(c.Common, "config"), filepath.Join(c.Common, "info", "attributes")
	c.project, _ = c.Name(root)
	_, err := os.Stat(c.config)
	return c, err == nil
}

func readSmall(path string) string {
	data, _ := safefile.Read(path, 1<<20)
	return string(data)
}

func (c clone) heading() string { return fmt.Sprintf("%s%q; ", sectionPrefix, c.project) }

// readAttributes returns info/attributes whole, and without this project's section.
func (c clone) readAttributes() (whole, rest string, err error) {
	data, err := safefile.Read(c.attributes, 1<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	ours := false
	for line := range strings.Lines(string(data)) {
		ours = strings.HasPrefix(line, c.heading()) || ours && strings.HasSuffix(strings.TrimSpace(line), driverSetting)
		if !ours {
			rest += line
		}
	}
	return string(data), rest, nil
}

// InstallDriver has git merge the block files under root with [Merge], and the
// canon with [MergeCanon]. A file for which the person has set a merge attribute keeps it.
// Outside a clone it does nothing, and while nothing has changed it starts no process.
func InstallDriver(ctx context.Context, root string) error {
	c, ok := findClone(root)
	if !ok {
		return nil
	}
	whole, rest, err := c.readAttributes()
	if err != nil {
		return err
	}
	var names []string
	for _, s := range candidateFiles(root) {
		if name, ok := c.Name(s.path); ok && !slices.Contains(names, name) && plain.Line(name) == name {
			names = append(names, name)
		}
	}
	names = append(names, path.Join(c.project, ".stet/RULES.md"), path.Join(c.project, ".stet/NOTES.md"))
	command := driverCommand()
	stamped := c.heading() + c.stamp(command, rest, names) + "\n"
	if strings.Contains(whole, stamped) && strings.Contains(readSmall(c.config), driverHeader) {
		return nil
	}

	if _, err := git.Run(ctx, c.Top, "config", "--file", c.config, "--replace-all", driverSection+".driver", command); err != nil {
		return err
	}
	if whole != rest { // our own lines would hide the person's
		if err := safefile.Write(c.attributes, []byte(rest), 0o666); err != nil {
			return err
		}
	}
	out, err := git.Run(ctx, c.Top, append([]string{"check-attr", "-z", "merge", "--"}, names...)...)
	if err != nil {
		return err
	}
	section := stamped
	for answer := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(answer) == 3 && (answer[2] == "unspecified" || answer[2] == "union" && IsCanon(answer[0])) {
			section += pattern(answer[0]) + driverSetting + "\n"
		}
	}
	if err := os.MkdirAll(filepath.Dir(c.attributes), 0o777); err != nil {
		return err
	}
	return safefile.Write(c.attributes, []byte(section+rest), 0o666) // first, since later lines win
}

// stamp returns a digest of everything that the set-up depends on.
func (c clone) stamp(command, attributes string, names []string) string {
	inputs := []string{command}
	for line := range strings.Lines(attributes) {
		if !strings.HasPrefix(line, sectionPrefix) && !strings.HasSuffix(strings.TrimSpace(line), driverSetting) {
			inputs = append(inputs, line)
		}
	}
	seen := map[string]bool{}
	for _, name := range names {
		inputs = append(inputs, name)
		for dir := path.Dir(name); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			inputs = append(inputs, readSmall(filepath.Join(c.Top, dir, ".gitattributes")))
		}
	}
	sum := sha256.Sum256([]byte(strings.Join(inputs, "\x00")))
	return fmt.Sprintf("%x", sum[:6])
}

// pattern matches one file in an attributes file.
func pattern(name string) string {
	name = "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
	if strings.ContainsAny(name, ` "`) {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name) + `"`
	}
	return name
}

// RemoveDriver is the inverse of [InstallDriver].
func RemoveDriver(ctx context.Context, root string) error {
	c, ok := findClone(root)
	if !ok {
		return nil
	}
	whole, rest, err := c.readAttributes()
	switch {
	case err != nil, whole == rest:
	case rest == "":
		err = os.Remove(c.attributes)
	default:
		err = safefile.Write(c.attributes, []byte(rest), 0o666)
	}
	if err == nil && !strings.Contains(rest, driverSetting) && strings.Contains(readSmall(c.config), driverHeader) {
		_, err = git.Run(ctx, c.Top, "config", "--file", c.config, "--remove-section", driverSection)
	}
	return err
}
