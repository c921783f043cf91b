package wiring

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"stet/internal/plain"
)

const (
	serversTable = "mcp_servers"
	serverHeader = "[" + serversTable + "." + serverName + "]"
)

// A tomlFile is Codex's configuration. It is edited as text, since encoding it
// again would lose the comments; the parser only checks each edit.
type tomlFile struct {
	*file
	values map[string]any
}

func parseTOML(text string) (map[string]any, error) {
	values := map[string]any{}
	err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &values)
	return values, err
}

func openTOML(f *file) (*tomlFile, error) {
	if err := f.checkUTF8(); err != nil {
		return nil, err
	}
	values, err := parseTOML(f.new.text)
	if err == nil {
		return &tomlFile{f, values}, nil
	}
	line := 1
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = syntax.Position()
	}
	return nil, f.problemOn(line, "not valid TOML: "+strings.TrimPrefix(err.Error(), "toml: "))
}

// get returns the value under keys, or nil. A list or a table is never equal to
// a constant, so the result can be compared with one.
func (t *tomlFile) get(keys ...string) any {
	var value any = t.values
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

func (t *tomlFile) server() (call, bool) {
	server := call{Args: []string{}}
	server.Command, _ = t.get(serversTable, serverName, "command").(string)
	args, _ := t.get(serversTable, serverName, "args").([]any)
	for _, arg := range args {
		word, _ := arg.(string)
		server.Args = append(server.Args, word)
	}
	return server, t.get(serversTable, serverName) != nil
}

var (
	anyHeader    = regexp.MustCompile(`(?m)^[ \t]*\[`)
	ownHeader    = regexp.MustCompile(`(?m)^\x{feff}?([ \t]*\[[ \t]*["']?` + serversTable + `["']?[ \t]*\.[ \t]*["']?` + serverName + `["']?[ \t]*[.\]])`)
	commandValue = regexp.MustCompile(`(?m)^[ \t]*command[ \t]*=[ \t]*("(?:[^"\\\n]|\\.)*"|'[^'\n]*')`)
	commentLine  = regexp.MustCompile(`\r?\n[ \t]*#[^\r\n]*`)
	// trailer and leader match the blank lines and comments after a table, and the line ends before it.
	trailer     = regexp.MustCompile(`(\r?\n[ \t]*(#[^\r\n]*)?)*$`)
	leader      = regexp.MustCompile(`(\r?\n){0,2}$`)
	lastLineEnd = regexp.MustCompile(`(\r?\n)?$`)
)

// ownTable finds the first of the server's tables, without its last line end.
func ownTable(text string) (start, end int, ok bool) {
	// What looks like a header inside a string or a list has no valid text before it.
	isHeader := func(at int) bool {
		_, err := parseTOML(text[:at])
		return err == nil
	}
	for _, m := range ownHeader.FindAllStringSubmatchIndex(text, -1) {
		start, end = m[2], len(text)
		if !isHeader(start) {
			continue
		}
		for _, next := range anyHeader.FindAllStringIndex(text, -1) {
			if next[0] > start && isHeader(next[0]) {
				end = next[0]
				break
			}
		}
		return start, end - len(trailer.FindString(text[start:end])), true
	}
	return 0, 0, false
}

func envLine(names []string) string { return `env_vars = ["` + strings.Join(names, `", "`) + `"]` }

func (t *tomlFile) hasOldEnv() bool { return t.withCurrentEnv() != t.new.text }

// withCurrentEnv returns the file's text with [serverEnv] in place of [oldServerEnv].
// A list that the person has changed is left as it is.
func (t *tomlFile) withCurrentEnv() string {
	text := t.new.text
	start, end, _ := ownTable(text)
	return text[:start] + strings.Replace(text[start:end], envLine(oldServerEnv), envLine(serverEnv), 1) + text[end:]
}

func (t *tomlFile) setServer(command string, args ...string) error {
	text, quoted := t.new.text, new(document).encode(command, "", false) // a JSON string is a TOML string
	eol := plain.LineEnd(text)
	table := serverHeader + eol + "command = " + quoted + eol + envLine(serverEnv)
	if len(args) > 0 {
		table += eol + `args = ["` + strings.Join(args, `", "`) + `"]`
	}
	switch start, end, ok := ownTable(text); {
	case ok:
		if m := commandValue.FindStringSubmatchIndex(text[start:end]); m != nil {
			text = text[:start+m[2]] + quoted + text[start+m[3]:]
		}
	case text == "":
		t.noteEmpty()
		text = table + eol
	default:
		end := len(text) - len(lastLineEnd.FindString(text))
		text = text[:end] + eol + eol + table + text[end:]
	}
	return t.replace(text, command)
}

func (t *tomlFile) dropServer() error {
	text := t.new.text
	for start, end, ok := ownTable(text); ok; start, end, ok = ownTable(text) {
		comments := strings.Join(commentLine.FindAllString(text[start:end], -1), "")
		if before := text[:start]; before != "" {
			text = strings.TrimSuffix(before, leader.FindString(before)) + comments + text[end:]
		} else {
			text = strings.TrimLeft(comments+text[end:], "\r\n")
		}
	}
	err := t.replace(text, "")
	if err == nil && text == "" {
		t.restoreEmpty("")
	}
	return err
}

// replace takes text if it gives the server that command, or drops it for "",
// and changes nothing else.
func (t *tomlFile) replace(text, command string) error {
	values, err := parseTOML(text)
	edited := tomlFile{values: values}
	server, listed := edited.server()
	if err != nil || server.Command != command || listed != (command != "") || otherSettings(text) != otherSettings(t.new.text) {
		return problemf("give each server a table of its own, such as "+serverHeader+", then run the command again",
			"%s has %s in a form that stet cannot edit", t.name, serversTable)
	}
	t.new, t.values = contents{text, true}, values
	return nil
}

// otherSettings prints all that valid text sets, apart from stet's server.
func otherSettings(text string) string {
	values, _ := parseTOML(text)
	if servers, ok := values[serversTable].(map[string]any); ok {
		delete(servers, serverName)
		if len(servers) == 0 {
			delete(values, serversTable)
		}
	}
	return fmt.Sprintf("%v", values)
}
