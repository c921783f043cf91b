package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"stet/internal/jsonpick"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// OpenCode keeps its history in SQLite, and "opencode db" answers a query on it.
var opencodeDatabase = &database{path: opencodeDatabasePath, list: opencodeList, export: opencodeExport}

// A subagent's session has a parent.
const opencodeListQuery = `select json_object('session', s.id, 'updated', s.time_updated,
	'parts', (select count(*) from part where session_id = s.id)) as line
	from session s where s.parent_id is null`

// opencodeExportQuery gives a line for each part of a message, less what tools were given to write and what they printed.
const opencodeExportQuery = `select json_object('opencodeSession', s.id, 'dir', s.directory,
	'role', m.data->>'role', 'created', m.data->'$.time.created', 'summary', m.data->>'role' = 'assistant' and m.data->'summary' is 'true',
	'error', m.data->>'$.error.name', 'type', p.data->>'type', 'synthetic', p.data->'synthetic', 'ignored', p.data->'ignored',
	'text', iif(p.data->>'type' = 'text', substr(p.data->>'text', 1, 40000), null),
	'tool', p.data->>'tool', 'call', p.data->>'callID', 'ended', p.data->'$.state.time.end', 'failure', p.data->>'$.state.error',
	'file', p.data->>'$.state.input.filePath', 'patch', p.data->>'$.state.input.patchText',
	'questions', p.data->'$.state.input.questions', 'answers', p.data->'$.state.metadata.answers') as line
	from session s join message m on m.session_id = s.id
	left join part p on p.message_id = m.id and p.data->>'type' in ('text', 'tool')
	where s.id in (%s) order by s.id, m.time_created, m.id, p.id`

func opencodeDatabasePath() string {
	home, _ := os.UserHomeDir()
	path := cmp.Or(os.Getenv("OPENCODE_DB"), "opencode.db")
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "opencode", path)
	}
	if !filepath.IsAbs(path) || !safefile.Exists(path) {
		return ""
	}
	return path
}

func opencodeList(ctx context.Context, path string) (files []File, err error) {
	out, err := askOpenCode(ctx, path, opencodeListQuery)
	for line := range bytes.Lines(out) {
		if row, _ := jsonpick.Parse(line); row.String("session") != "" {
			parts, _ := strconv.ParseInt(string(row.Raw("parts")), 10, 64)
			files = append(files, File{Path: row.String("session"), Size: parts, Modified: opencodeTime(row, "updated").UnixNano()})
		}
	}
	return files, err
}

func opencodeExport(ctx context.Context, path string, ids []string) (map[string][]byte, error) {
	var quoted []string
	for _, id := range ids {
		quoted = append(quoted, "'"+strings.ReplaceAll(id, "'", "''")+"'")
	}
	out, err := askOpenCode(ctx, path, fmt.Sprintf(opencodeExportQuery, strings.Join(quoted, ",")))
	texts := map[string][]byte{}
	for line := range bytes.Lines(out) {
		row, _ := jsonpick.Parse(line)
		id := row.String("opencodeSession")
		texts[id] = append(texts[id], line...)
	}
	return texts, err
}

// askOpenCode returns the rows of a query, a line each, after a heading.
func askOpenCode(ctx context.Context, path, query string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "opencode", "db", "--pure", "--format", "tsv", strings.Join(strings.Fields(query), " "))
	cmd.Dir = filepath.Dir(path) // away from any project's settings
	cmd.WaitDelay = time.Second
	cmd.Env = append(os.Environ(), "OPENCODE_DB="+path, "OPENCODE_DISABLE_AUTOUPDATE=true", "OPENCODE_DISABLE_MODELS_FETCH=true", "NO_COLOR=1")
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("only opencode can read %s, and it is not on PATH", path)
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said := bytes.TrimSpace(exit.Stderr)
		return nil, fmt.Errorf(`"opencode db" failed: %w: %s`, cmp.Or(ctx.Err(), err), plain.Clip(plain.Line(string(said[bytes.LastIndexByte(said, '\n')+1:])), 200))
	} else if err != nil {
		return nil, err
	}
	if len(out) > 0 && !bytes.HasSuffix(out, []byte("}\n")) {
		return nil, errors.New(`the answer of "opencode db" is cut short, or of another form`)
	}
	return out, nil
}

func opencodeTime(row jsonpick.Object, key string) time.Time {
	millis, _ := strconv.ParseInt(string(row.Raw(key)), 10, 64)
	return time.UnixMilli(millis).UTC()
}
