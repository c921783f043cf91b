package wiring

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Codex reads its file of hooks strictly. One fault anywhere, in the person's
// own hooks too, and it runs none of them.

// A shape says whether Codex can read the value at a path.
type shape func(d *document, at jsonPath) *Problem

var codexHooksFile = func() shape {
	handler := fields(map[string]shape{
		"type": scalar[string]("text"), "command": scalar[string]("text"), "async": scalar[bool]("true or false"),
		"statusMessage": orNull(scalar[string]("text")), "timeout": orNull(scalar[uint64]("a whole number")),
	})
	group := fields(map[string]shape{
		"matcher": orNull(scalar[string]("text")),
		"hooks": listOf(func(d *document, at jsonPath) *Problem {
			switch kind := get[string](d, at.with("type")); {
			case !slices.Contains([]string{"command", "prompt", "agent", "mcp_tool"}, kind):
				return d.faultAt(at, `needs a "type" that Codex knows, such as "command"`)
			case kind != "command":
				return nil
			case d.find(at.with("command")) == nil:
				return d.faultAt(at, `has no "command"`)
			}
			return handler(d, at)
		}),
	})
	events := map[string]shape{}
	for _, name := range strings.Fields(`SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse
		PreCompact PostCompact SubagentStart SubagentStop Stop`) {
		events[name] = listOf(group)
	}
	top := map[string]shape{"description": orNull(scalar[string]("text")), "hooks": fields(events)}
	return func(d *document, at jsonPath) *Problem {
		for _, it := range items(d.find(at)) {
			if key, _ := it.step.(string); top[key] == nil {
				return d.faultAt(at.with(key), "is not a key that Codex knows")
			}
		}
		return fields(top)(d, at)
	}
}()

func (d *document) faultAt(at jsonPath, what string) *Problem {
	return d.problemAt(d.find(at).StartOffset, "%q %s", at.String(), what)
}

// fields is an object that has each known key at most once. Other keys are passed over.
func fields(known map[string]shape) shape {
	return func(d *document, at jsonPath) *Problem {
		if _, ok := d.find(at).Value.(*hujson.Object); !ok {
			return d.faultAt(at, "must be an object")
		}
		members := items(d.find(at))
		for i, it := range members {
			key, _ := it.step.(string)
			if known[key] == nil {
				continue
			}
			if index(members, key) != i {
				return d.faultAt(at.with(key), "is given twice")
			}
			if fault := known[key](d, at.with(key)); fault != nil {
				return fault
			}
		}
		return nil
	}
}

func listOf(element shape) shape {
	return func(d *document, at jsonPath) *Problem {
		if _, ok := d.find(at).Value.(*hujson.Array); !ok {
			return d.faultAt(at, "must be a list")
		}
		for _, it := range items(d.find(at)) {
			if fault := element(d, at.with(it.step)); fault != nil {
				return fault
			}
		}
		return nil
	}
}

func scalar[T any](name string) shape {
	return func(d *document, at jsonPath) *Problem {
		var value *T
		if json.Unmarshal([]byte(d.source(d.find(at))), &value) != nil || value == nil {
			return d.faultAt(at, "must be "+name)
		}
		return nil
	}
}

func orNull(other shape) shape {
	return func(d *document, at jsonPath) *Problem {
		if d.source(d.find(at)) == "null" {
			return nil
		}
		return other(d, at)
	}
}
