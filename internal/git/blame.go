package git

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"stet/internal/safefile"
)

// A Commit is the one that last changed a line.
type Commit struct {
	ID     string    `json:"id"`
	Author string    `json:"author"`
	Time   time.Time `json:"time"`
	// Cutoff marks the oldest commit of a shallow clone: the line may be older, and someone else's.
	Cutoff bool `json:"cutoff,omitempty"`
}

// Blame returns the commits of some lines of a file, by line. A line that is
// not committed has none.
func Blame(ctx context.Context, file string, lines []int) (map[int]*Commit, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	dir, name := filepath.Split(safefile.Resolve(file))
	if Top(dir) == "" {
		return nil, ErrNoRepository
	}
	shallow, err := isShallow(ctx, dir)
	if err != nil {
		return nil, err
	}
	if _, err := Run(ctx, dir, "cat-file", "-e", "HEAD:./"+name); err != nil {
		return nil, ctx.Err() // the whole file is new
	}
	args := []string{"blame", "--line-porcelain", "-w", "-M"}
	if len(lines) <= 500 { // more would not fit on a command line
		for _, n := range lines {
			args = append(args, "-L", strconv.Itoa(n)+",+1")
		}
	}
	out, err := Run(ctx, dir, append(args, "--", name)...)
	return parseBlame(out, shallow), err
}

// parseBlame reads the output of git blame --line-porcelain.
func parseBlame(out string, shallow bool) map[int]*Commit {
	commits := map[int]*Commit{}
	var c *Commit
	for line := range strings.Lines(out) {
		switch key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); {
		case line[0] == '\t': // the line itself ends its record
			c = nil
		case c == nil: // commit, line there, line now
			c = &Commit{ID: key}
			if numbers := strings.Fields(value); len(numbers) > 1 && strings.Trim(key, "0") != "" {
				n, _ := strconv.Atoi(numbers[1])
				commits[n] = c
			}
		case key == "author":
			c.Author = value
		case key == "author-time":
			seconds, _ := strconv.ParseInt(value, 10, 64)
			c.Time = time.Unix(seconds, 0)
		case key == "boundary":
			c.Cutoff = shallow
		}
	}
	return commits
}
