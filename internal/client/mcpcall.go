package client

import (
	"slices"
	"strings"
	"unicode"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// Another server's tool is judged by the verb in its name and the names of its arguments.
var (
	writeVerbs  = []string{"write", "edit", "create", "append", "replace", "insert", "save", "update", "patch", "modify", "overwrite", "copy"}
	removeVerbs = []string{"delete", "remove", "move", "rename"}
	readVerbs   = []string{"read", "view", "get", "open", "list", "search", "find", "show"}
	// A tool that makes one of these takes a path to say what it is about.
	notFiles = []string{"attachment", "upload", "comment", "review", "issue", "message", "annotation", "breakpoint"}

	pathKeys   = []string{"path", "paths", "filepath", "filepaths", "file", "files", "filename", "relativepath", "absolutepath", "pathinproject", "targetfile", "notebookpath", "outputpath", "outputfile"}
	sourceKeys = []string{"source", "src", "from", "sourcepath", "oldpath"}
	targetKeys = []string{"destination", "dest", "to", "target", "destinationpath", "newpath"}
	// With one of these, a path is somewhere else.
	remoteKeys = []string{"owner", "repo", "repository", "branch", "bucket", "url", "host", "projectid", "container", "dryrun"}
)

// foreignCall works out what another server's tool does. Unless it plainly only reads, it is opaque.
func foreignCall(tool string, input jsonpick.Object, dir string) (does shell.Effects) {
	words := wordsOf(tool)
	first := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains(writeVerbs, word) || slices.Contains(removeVerbs, word) || slices.Contains(readVerbs, word)
	})
	if first < 0 {
		return shell.Effects{Opaque: true}
	}
	verb := words[first]
	switch {
	case slices.Contains(words, "replace"): // as in search_and_replace
		verb = "replace"
		if input.String("command") == "view" {
			verb = "view"
		}
	case !slices.Contains(readVerbs, verb) && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(notFiles, word) }):
		return shell.Effects{Opaque: true}
	}
	does.Opaque = !slices.Contains(readVerbs, verb)
	var paths, sources, targets []string
	for _, key := range input.Keys() {
		raw, name := input.Raw(key), strings.Join(wordsOf(key), "")
		switch {
		case slices.Contains(remoteKeys, name) && string(raw) != "false" && string(raw) != "null":
			return does
		case slices.Contains(pathKeys, name):
			paths = append(paths, pathsIn(raw, dir)...)
			for _, inner := range input.Objects(key) {
				paths = slices.Concat(paths, pathsIn(inner.Raw("path"), dir), pathsIn(inner.Raw("file_path"), dir))
			}
		case slices.Contains(sourceKeys, name):
			sources = append(sources, pathsIn(raw, dir)...)
		case slices.Contains(targetKeys, name):
			targets = append(targets, pathsIn(raw, dir)...)
		}
	}
	write := func(kind shell.Kind, paths []string) {
		for _, path := range paths {
			does.Writes = append(does.Writes, shell.Write{Path: path, Kind: kind})
		}
	}
	// "to" and "target" are as often a person or a ticket.
	if moves := verb == "copy" || verb == "move" || verb == "rename"; !moves || !slices.ContainsFunc(slices.Concat(paths, sources), safefile.Exists) {
		sources, targets = nil, nil
	}
	switch {
	case !does.Opaque || verb == "copy":
		does.Reads = slices.Concat(paths, sources)
	case slices.Contains(removeVerbs, verb) && !slices.Contains(words, "symbol"):
		write(shell.Remove, append(paths, sources...))
	case slices.Contains(words, "directory") || slices.Contains(words, "folder"):
		write(shell.MakeDir, paths)
	default:
		write(shell.Change, paths)
	}
	write(shell.Place, targets)
	return does
}

// pathsIn reads a string or a list of strings.
func pathsIn(raw []byte, dir string) (paths []string) {
	if slices.Contains(raw, '{') && raw[0] != '"' {
		return nil
	}
	for _, path := range jsonpick.Strings(raw) {
		path = strings.TrimPrefix(path, "file://")
		if path != "" && !strings.Contains(path, "://") && !strings.Contains(path, "\n") {
			paths = append(paths, Absolute(path, dir))
		}
	}
	return paths
}

// wordsOf splits "write_file", "write-file" and "writeFile" alike.
func wordsOf(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
