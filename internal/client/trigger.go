package client

import (
	"regexp"
	"slices"
	"strings"

	"stet/internal/jsonpick"
)

// A Trigger is when a client runs a hook.
type Trigger struct {
	Event, Matcher string
	// Unreliable is set by options that skip the hook or discard its answer.
	Unreliable bool
}

// TriggerOf reads the trigger of a handler in a group. Without groups, they are the same object.
func TriggerOf(event string, group, handler jsonpick.Object) Trigger {
	rewake := handler.Bool("asyncRewake")
	conditional := handler.String("if") != ""
	background := handler.Bool("async") && !rewake
	return Trigger{Event: event, Matcher: group.String("matcher"), Unreliable: conditional || background || rewake != isWaker(handler)}
}

// Covers reports whether the hook runs for every tool that the matcher want selects.
func (t Trigger) Covers(want string) bool { return t.Fault(want, "") == "" }

// Fault says why a hook in the named file does not cover want, or returns "".
func (t Trigger) Fault(want, file string) string {
	if t.Unreliable {
		return "the " + t.Event + " hook in " + file + ` has "if", "async" or "asyncRewake" set, so it can miss a call`
	}
	if t.Matcher == "" || t.Matcher == "*" || t.Matcher == ".*" || t.Matcher == want {
		return ""
	}
	missed := []string{"anything but " + t.Matcher}
	if want != "" && want != "*" {
		have, err := regexp.Compile("^(?:" + t.Matcher + ")$")
		missed = slices.DeleteFunc(strings.Split(want, "|"), func(name string) bool { return err == nil && have.MatchString(name) })
	}
	if len(missed) == 0 {
		return ""
	}
	return "the " + t.Event + " matcher in " + file + " misses " + strings.Join(missed, ", ")
}

// A hook is one of stet's hooks in a settings file.
type hook struct {
	Trigger
	handler jsonpick.Object
}

func (s Settings) hooks() (found []hook) {
	events := s.top.Object("hooks")
	for _, event := range events.Keys() {
		for _, group := range events.Objects(event) {
			for _, handler := range append(group.Objects("hooks"), group) {
				if line := strings.ToLower(commandLine(handler)); strings.Contains(line, "stet") && strings.Contains(line, "hook") {
					found = append(found, hook{TriggerOf(event, group, handler), handler})
				}
			}
		}
	}
	return found
}

func commandLine(call jsonpick.Object) string {
	return strings.Join(append([]string{call.String("command")}, jsonpick.Strings(call.Raw("args"))...), " ")
}

func isWaker(handler jsonpick.Object) bool {
	return strings.Contains(commandLine(handler), " "+WakeFlag)
}
