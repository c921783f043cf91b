// Package shell works out from its text what a shell command would read and
// write. It runs nothing.
//
// Start with [Read]. A write that it lists is one that the text shows; where
// there may be others, the command is opaque.
//
// The reader "follows" a command: it goes through it as the shell would, taking
// every branch and assuming that cd succeeds. A "hole" marks text that is only
// known when the command runs. A program is taken to be what its name says.
//
// walk.go follows bash, powershell*.go PowerShell, and script*.go inline Python,
// Node, Ruby, Perl and PHP. What each program does is a row in table.go.
package shell

// A Language is the kind of shell that a command is written for.
type Language int

// The languages.
const (
	Bash Language = iota
	PowerShell
)

// Env is where a command starts.
type Env struct {
	Language Language

	Dir  string // absolute
	Home string // for ~ and $HOME
	Root string // the top of the git checkout that holds Dir; may be empty
	// IsDir reports whether a path is a directory now. If nil, none is.
	IsDir func(path string) bool
}

// Effects are what a command would do. Paths are absolute. They are clean,
// except that ".." is kept after a name, which may be a symlink.
type Effects struct {
	Reads  []string
	Writes []Write
	Calls  []Call
	// Wrappers are the programs that were taken off Calls, such as sudo and npx, with all their arguments,
	// and the scripts that a shell is given to run.
	Wrappers []Call

	Flow Flow

	// ReadGlobs and WriteGlobs are operands with unexpanded wildcards.
	ReadGlobs, WriteGlobs []string

	Opaque     bool // it may write paths that are not in Writes
	Background bool // part of it may outlive the call
	// BadPatch says that it applies an inline patch whose files could not be made out.
	BadPatch bool
}

// A Kind is what a write does to its path.
type Kind int

// The kinds of write.
const (
	Change  Kind = iota // creates or changes a file
	MakeDir             // creates an empty directory
	Remove              // removes or moves away the path and all below it
	Place               // puts a copy of From at the path: a file, or a whole tree
	Rewrite             // rewrites the file, or the files that exist below the directory
)

// A Write is one path that a command creates, changes or removes.
type Write struct {
	Path string
	Kind Kind
	From string // for Place, if known
	// Suffixes, for Rewrite, limits the files below a directory: ".go" for gofmt.
	Suffixes []string
	Program  string // as in [Call]; empty for a redirection
	// Text is what a Change puts in the file, if the command shows all of it.
	Text *Text
	// Authored says that the command itself gives some of the new text, as an edit does.
	Authored bool
}

// Text is new content for a file: its whole, an addition, or edits.
type Text struct {
	Whole  string
	Append bool   // Whole goes after what is there
	Edits  []Edit // if there are any, they apply in order and Whole is unused
	Hunks  bool   // the Edits are those of apply_patch; see [Text.Patched]
	// Apply, if set, works out the new content from the old, as one client's tool does.
	Apply func(before string) (after string, known bool)
}

// An Edit replaces the first Old, or all of them, with New. A hunk of a patch is one.
type Edit struct {
	Old, New string
	All      bool
	AtEnd    bool // the hunk ends the file
}

// A Call is one program that a command starts, with any wrappers taken off.
type Call struct {
	Program string   // its base name, without ".exe" or a package's "@version"
	Args    []string // one whose value the text does not show holds [Unknown]
	Dir     string   // empty if unknown
}

// Unknown stands in an argument for text that is only known when the command runs.
const Unknown = "\x00"
