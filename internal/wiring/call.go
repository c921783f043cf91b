package wiring

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"stet/internal/client"
	"stet/internal/plain"
)

// A call is how settings start a hook or a server.
type call struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	// Args, even when empty, make Command a program's name and not a line for the
	// shell, which saves starting one on every event. Not every client keeps
	// them: see [call.needsArgs].
	Args    []string `json:"args,omitzero"`
	Timeout int      `json:"timeout,omitempty"`

	// Rewake runs a hook in the background, and wakes the model if it exits 2.
	// The other two replace what the model and the person are told of that.
	Rewake        bool   `json:"asyncRewake,omitempty"`
	RewakeMessage string `json:"rewakeMessage,omitempty"`
	RewakeSummary string `json:"rewakeSummary,omitempty"`
}

// waker returns the hook that waits, in the background, for a verdict.
func (c call) waker() call {
	c = c.inShell().then(" " + client.WakeFlag)
	c.Timeout = int(client.WakeLimit.Seconds()) + hookTimeout
	c.Rewake, c.RewakeMessage, c.RewakeSummary = true, "A question that you waited for is settled.", "stet: a question was settled"
	return c
}

func (c call) isWaker() bool { return slices.Contains(c.argv(noEnv), client.WakeFlag) }

// plainArgv is [call.argv] without --wake, --user and --client.
func (c call) plainArgv(env func(string) string) []string {
	argv := slices.DeleteFunc(c.argv(env), func(arg string) bool { return arg == client.WakeFlag || arg == client.UserFlag })
	if i := slices.Index(argv, clientFlag); i >= 0 {
		return slices.Delete(argv, i, min(i+2, len(argv)))
	}
	return argv
}

const clientFlag = "--client"

// namesClient reports whether the hook has --client with that name.
func (c call) namesClient(client string) bool {
	return strings.Contains(strings.Join(c.argv(noEnv), " ")+" ", " "+clientFlag+" "+client+" ")
}

// same reports whether a client takes two hooks for one and runs it once.
func (c call) same(other call) bool {
	return c.Command == other.Command && (c.Args == nil) == (other.Args == nil) && slices.Equal(c.Args, other.Args)
}

var reference = regexp.MustCompile(`\$\{(\w+)(?::-([^}]*))?\}`)

// argv returns the program and its arguments. It runs nothing, and returns nil
// for a shell line that is more than one plain command.
func (c call) argv(env func(string) string) []string {
	if c.Args == nil {
		words, _ := shell.Fields(exitSuffixPattern.ReplaceAllString(c.Command, "$1"), env)
		return words
	}
	words := append([]string{c.Command}, c.Args...)
	for i, word := range words {
		words[i] = reference.ReplaceAllStringFunc(word, func(ref string) string {
			m := reference.FindStringSubmatch(ref)
			return cmp.Or(env(m[1]), m[2])
		})
	}
	return words
}

func noEnv(string) string { return "" }

// ownerMark is a shell comment that marks a hook as stet's, if its command does not mention stet.
const ownerMark = " # stet"

var eventArgument = regexp.MustCompile(`^(?i:(session|subagent)-?start|user-?prompt(-?submit)?|(pre|post)-?(tool-?use|tool-?batch|compact)|stop)$`)

// isHook reports whether c runs stet's hook and nothing else: "stet-hook", or
// "stet hook" however stet is started. A line that does more is the person's own.
func (c call) isHook() bool {
	argv := c.plainArgv(noEnv)
	if len(argv) > 0 && hookBinary.is(argv[0]) {
		return true
	}
	stet := beforeHook(argv)
	return stet != nil && (strings.Contains(strings.Join(stet, " "), "stet") || strings.HasSuffix(c.Command, ownerMark))
}

// isOld reports a hook that names its event, as those of stet 0.37 do.
func (c call) isOld() bool {
	argv := c.argv(noEnv)
	return beforeHook(argv) != nil && argv[len(argv)-1] != "hook"
}

// beforeHook returns what precedes a closing "hook" or "hook EVENT", or nil.
func beforeHook(argv []string) []string {
	n := len(argv) - 1
	if n > 0 && eventArgument.MatchString(argv[n]) {
		n--
	}
	if n > 0 && argv[n] == "hook" {
		return argv[:n]
	}
	return nil
}

// hookVersionArgv returns the argv that makes a hook print its version and events.
func hookVersionArgv(argv []string) []string {
	if stet := beforeHook(argv); stet != nil {
		return slices.Concat(stet, []string{"hook", hookBinary.versionArg})
	}
	return slices.Concat(argv, []string{hookBinary.versionArg})
}

// commandCall runs the hook through a shell command that starts stet.
func commandCall(command, tail string) call {
	c := call{Command: shellCommand(command) + " hook" + tail}
	if !c.isHook() {
		c.Command += ownerMark
	}
	return c
}

// shellCommand quotes command if the whole of it is the path of a program.
func shellCommand(command string) string {
	if _, err := exec.LookPath(command); err == nil {
		return plain.ShellWord(command)
	}
	return command
}

// checkCommand tries the value of [Options.Command]. If that names stet-hook it
// returns the absolute path; if it is a way to start stet, "".
func checkCommand(ctx context.Context, root, command string) (path string, err error) {
	const fix = "give the path of stet-hook, or one command that runs stet"
	argv := call{Command: shellCommand(command)}.argv(os.Getenv)
	if len(argv) == 0 {
		return "", problemf(fix, "--command %q is not one plain command", command)
	}
	versionArgv := slices.Concat(argv, []string{"hook", hookBinary.versionArg})
	if len(argv) == 1 && hookBinary.is(argv[0]) {
		cwd, _ := os.Getwd()
		path, err = resolve(cwd, argv[0])
		versionArgv = []string{path, hookBinary.versionArg}
	}
	if err == nil {
		_, err = hookBinary.identify(ctx, root, versionArgv)
	}
	if err != nil {
		return "", problemf(fix, "--command does not work: %v", err)
	}
	return path, nil
}
