package history

import (
	"bufio"
	"bytes"
	"context"
	"slices"
	"strings"
	"time"

	"stet/internal/plain"
)

// A database holds all of an assistant's conversations. The assistant's own
// program reads it, so stet links no driver.
type database struct {
	// path returns where it is, or "" if there is none.
	path func() string
	// list returns a file for each conversation, with only its ID as the path.
	list func(ctx context.Context, path string) ([]File, error)
	// export returns the lines of conversations, by ID.
	export func(ctx context.Context, path string, ids []string) (map[string][]byte, error)
}

const (
	// databaseTimeout is how long the program may take over one query.
	databaseTimeout = 2 * time.Minute
	// exportSize is how many conversations it is asked for at once. Their IDs must fit a command line.
	exportSize = 200
)

// files lists the conversations. If the program fails, it warns.
func (db *database) files(a Assistant, warn func(string)) []File {
	path := db.path()
	if path == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), databaseTimeout)
	defer cancel()
	files, err := db.list(ctx, path)
	if err != nil {
		warn("skipped the history of " + a.Title + ": " + err.Error())
	}
	for i := range files {
		files[i].Path = path + "#" + files[i].Path
		files[i].Owner = a.Name
	}
	return files
}

// read is [Read] for those of files that are in the database. It returns the others.
func (db *database) read(ctx context.Context, a Assistant, files []File, warn func(string), each func(Conversation)) (others []File) {
	var own []File
	for _, f := range files {
		if f.Owner == a.Name {
			own = append(own, f)
		} else {
			others = append(others, f)
		}
	}
	path, lines := db.path(), lineReader{in: bufio.NewReader(nil)}
	for part := range slices.Chunk(own, exportSize) {
		var ids []string
		for _, f := range part {
			ids = append(ids, strings.TrimPrefix(f.Path, path+"#"))
		}
		limited, cancel := context.WithTimeout(ctx, databaseTimeout)
		texts, err := db.export(limited, path, ids)
		cancel()
		if ctx.Err() != nil {
			break
		} else if err != nil {
			warn("skipped " + plain.Count(len(part), "conversation") + " of " + a.Title + ": " + err.Error())
			continue
		}
		for i, f := range part {
			c, _ := lines.conversationIn(bytes.NewReader(texts[ids[i]]), f) // memory can always be read
			each(c)
		}
	}
	return others
}
