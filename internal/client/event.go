package client

import (
	"slices"
	"strings"
	"time"

	"stet/internal/jsonpick"
	"stet/internal/shell"
)

// A Kind says what has happened.
type Kind int

// The kinds of event.
const (
	UnknownEvent Kind = iota
	SessionStart
	SubagentStart
	UserPrompt
	PreTool
	PostTool
	BatchEnd
	PreCompact
	PostCompact
	Stop
	ToolFailed
	Expansion
	SessionEnd
	ConfigChange
	InstructionsLoaded
)

// KindNames are the names that the hook's command line takes, besides Claude Code's.
var KindNames = []string{
	SessionStart: "session-start", SubagentStart: "subagent-start", UserPrompt: "user-prompt",
	PreTool: "pre-tool-use", PostTool: "post-tool-use", BatchEnd: "post-tool-batch",
	PreCompact: "pre-compact", PostCompact: "post-compact", Stop: "stop",
	ToolFailed: "post-tool-use-failure", Expansion: "user-prompt-expansion", SessionEnd: "session-end",
	ConfigChange: "config-change", InstructionsLoaded: "instructions-loaded",
}

// KindNamed returns the kind with one of [KindNames], or with Claude Code's name.
func KindNamed(name string) Kind {
	return Kind(max(slices.Index(KindNames, name), slices.Index(claudeEvents, name), 0))
}

// A Start is how a context came to start.
type Start int

// The ways to start.
const (
	FreshStart Start = iota
	Resumed
	Compacted
	Forked
)

// Loading says how stet can know which files of instructions a client has loaded.
type Loading int

// The ways to know.
const (
	Certain  Loading = iota // the client reports nothing, so only what it surely loads is expected
	Reported                // it will send InstructionsLoaded for each file
	Doubtful                // the event may not come from the client at all, so only a report counts
)

// An Event is what any client's payload comes down to.
type Event struct {
	Client string // as named by --client
	Kind   Kind
	Name   string // as the client calls it

	Session, Agent string
	Cwd, LaunchDir string
	Roots          []string // the folders of an editor's workspace
	Start          Start
	Idle           time.Duration // how long a resumed or forked conversation has rested
	PromptID       string
	Prompt         string
	Typed          string   // what a person typed of the prompt
	Scheduled      []string // prompts that the agent has set for later

	Slash, SlashArgs string // a command that the person typed
	SlashFrom        string // where the client found it

	Attended  bool // the client stays open for a person, and can be woken
	ClientPID int
	// Identity is set where several hooks may get the event, and is the same for each of them.
	Identity string
	// Stamped says that Identity includes a timestamp. A repeat of it is then the same
	// event, or an identical call in the same reply of the model.
	Stamped bool

	SettingsChanged bool // what changed is settings, and not a skill

	Tool, CallID string
	Command      string             // the command of a shell call
	Shell        shell.Language     // the language of Command
	Does         shell.Effects      // what any other call reads and writes
	Text         func() *shell.Text // what a file tool writes; it may be large, and is seldom needed
	Took         time.Duration
	NoStatus     bool   // the result does not say whether a command failed
	Interrupted  bool   // the person stopped the call
	CanAsk       bool   // the client would put a call to the person
	Guessed      bool   // the file to write is not there, and the client would choose another
	Unannounced  bool   // the hook may not have been asked before this call
	OwnTool      string // the tool's name without "stet_", if it is one of stet's
	Input        []byte // the tool's arguments, to recognise a repeat

	// Succeeded says that a command is known to have run to its end with status 0.
	Succeeded bool
	// StatusOf stands in for Succeeded where a call's status can only be looked up later.
	StatusOf func(callID string) (succeeded, known bool)

	Questions []Question // what the call asks the person, through the client's own tool

	Result      []byte // of a finished call, as JSON
	ResultLimit int    // the model gets a result of up to this many bytes whole

	// Files of instructions are named from the root. In doubt, a client does not load one.

	// LoadsAtStart returns the files that the client gives this context when it starts.
	LoadsAtStart func(root string) []string
	// LoadsWithFile reports whether the client loads a file along with the one that this call opens.
	LoadsWithFile func(root, name, opened string) bool
	Loading       Loading
	LoadedFile    string // the path in an InstructionsLoaded
	LoadedAtStart bool

	// Batches says that the client sends BatchEnd once the model has the
	// results of its calls. Without it, a reply counts as received at once.
	Batches bool
	// Batch stands in for BatchEnd: it differs for each reply of the model that makes calls.
	Batch string
	// mayHideDenial says that the model's own code stands between a denial and the model.
	mayHideDenial bool

	// CompactedSince stands in for PreCompact. It is given the mark that it last returned.
	CompactedSince func(mark string) (compacted bool, next string)

	// Mute says that nothing but a denial would reach the agent from this reply.
	Mute bool
	// Late says that the client takes a call's context only with its result, and
	// may start or compact a context with no event that could carry the brief.
	Late bool
}

// A Question is one that the agent asks the person through the client.
type Question struct {
	Text   string
	Answer string // the person's, once the call has ended
}

// Output returns the text in a finished call's result.
func (ev *Event) Output() string { return strings.Join(jsonpick.Strings(ev.Result), "\n") }

// A Reply is what the hook has to say. Each part may be empty.
type Reply struct {
	Denial  string // why the call must not run, for the agent
	Ask     string // why the person must allow the call first
	Block   string // the answer to a typed command, in place of a model turn; or why changed settings must not apply
	Context string // for the agent
	Notice  string // for the person
	// Terminal is an escape sequence for the person's terminal, which not every client can pass on.
	Terminal string
}
