package wiring

import "regexp"

// nodeToolHook matches every line that stet 0.37 took for its own and that runs
// nothing else. Some are no plain command: they have a flag or a redirection, or
// a path that needed quotes.
var nodeToolHook = regexp.MustCompile(`^[^&|;\n]*stet[^&|;\n]* (hook (?:session-start|user-prompt|(?:pre|post)-(?:tool-use|compact)|stop))` +
	`( --budget[ =]\d+)?(?: 2> ?/dev/null| 2>&1)*(?: \|\| true)?\s*$`)

// normalizeNodeHooks rewords those lines, so that they count among the document's hooks.
// It reports whether one had a --budget.
func (d *document) normalizeNodeHooks() (budget bool) {
	for _, at := range d.everyHandler() {
		c := get[call](d, at)
		if m := nodeToolHook.FindStringSubmatch(c.Command); m != nil && c.Type == "command" && c.Args == nil && !c.isHook() {
			d.set(at.with("command"), "stet "+m[1])
			budget = budget || m[2] != ""
		}
	}
	return budget
}
