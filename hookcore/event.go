package hookcore

import (
	"slices"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/jsonpick"
	"stet/internal/shell"
)

type eventKind int

const (
	unknownEvent eventKind = iota
	sessionStart
	subagentStart
	userPrompt
	preTool
	postTool
	batchEnd
	preCompact
	postCompact
	stop
	toolFailed
	expansion
	sessionEnd
	configChange
)

// eventNames are the names that the command line takes, besides Claude Code's.
var eventNames = []string{
	sessionStart: "session-start", subagentStart: "subagent-start", userPrompt: "user-prompt",
	preTool: "pre-tool-use", postTool: "post-tool-use", batchEnd: "post-tool-batch",
	preCompact: "pre-compact", postCompact: "post-compact", stop: "stop",
	toolFailed: "post-tool-use-failure", expansion: "user-prompt-expansion", sessionEnd: "session-end",
	configChange: "config-change",
}

func eventNamed(name string) eventKind {
	return eventKind(max(slices.Index(eventNames, name), slices.Index(claudeEvents, name), 0))
}

// How a context came to start.
type startKind int

const (
	freshStart startKind = iota
	resumed
	compacted
	forked
)

// An event is what any client's payload comes down to.
type event struct {
	client string // as named by --client
	kind   eventKind
	name   string // as the client calls it

	session, agent string
	cwd, launchDir string
	start          startKind
	idle           time.Duration // how long a resumed or forked conversation has rested
	promptID       string
	prompt         string
	typed          string   // what a person typed of the prompt
	scheduled      []string // prompts that the agent has set for later

	slash, slashArgs string // a command that the person typed
	slashFrom        string // where the client found it

	settingsChanged bool // what changed is settings, and not a skill

	attended  bool // the client stays open for a person, and can be woken
	clientPID int

	tool, callID string
	command      string             // of a shell call
	does         shell.Effects      // for a shell call, only once the turn has read its command
	text         func() *shell.Text // what a file tool writes; it may be large, and is seldom needed
	took         time.Duration
	noStatus     bool   // the result does not say whether a command failed
	interrupted  bool   // the person stopped the call
	canAsk       bool   // the client would put a call to the person
	guessed      bool   // the file to write is not there, and the client would choose another
	ownTool      string // of stet's MCP server, without "stet_"
	input        []byte // the tool's arguments, to recognise a repeat

	result []byte // of a finished call, as JSON

	stores []*canon.Store // the projects that have been opened so far

	// loads reports whether the client gives its model a project's file by itself.
	loads func(root, name string) bool

	// batches says that the client sends batchEnd once the model has the
	// results of its calls. Without it, a reply counts as received at once.
	batches bool
	// batch stands in for batchEnd: it differs for each reply of the model that makes calls.
	batch string
	// mayHideDenial says that the model's own code stands between a denial and the model.
	mayHideDenial bool

	// compactedSince stands in for preCompact. It is given the mark that it last returned.
	compactedSince func(mark string) (compacted bool, next string)

	// mute says that nothing but a denial would reach the agent from this reply.
	mute bool
	// late says that the client takes a call's context only with its result, and
	// may start or compact a context with no event that could carry the brief.
	late bool
}

// output returns the text in a finished call's result.
func (ev *event) output() string { return strings.Join(jsonpick.Strings(ev.result), "\n") }

// A reply is what the hook has to say. Each part may be empty.
type reply struct {
	denial  string // why the call must not run, for the agent
	ask     string // why the person must allow the call first
	block   string // the answer to a typed command, in place of a model turn; or why changed settings must not apply
	context string // for the agent
	notice  string // for the person
}
