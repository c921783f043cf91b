package wiring

import "slices"

var (
	opencodeServerPlace = place{"mcp", serverName}
	schemaPlace         = place{"$schema"}
)

// OpenCode writes this into any settings that lack it.
const opencodeSchema = "https://opencode.ai/config.json"

// theirSchema is the receipt's key for a file that held a schema and nothing else.
const theirSchema = "their schema"

// theirOptions is its key for an entry that held only options, such as "enabled".
const theirOptions = "their options"

// opencodeServers lists a server with its program and arguments in one array.
type opencodeServers struct{ *document }

// openOpenCodeServers reads one file of settings.
func openOpenCodeServers(p *Plan, path string, as format) (opencodeServers, error) {
	d, err := p.openAs(path, as)
	if err == nil {
		err = d.expect('{', opencodeServerPlace[:1], opencodeServerPlace)
	}
	return opencodeServers{d}, err
}

// server does not count an entry that only sets options, such as "enabled", for one listed elsewhere.
func (d opencodeServers) server() (call, bool) {
	if argv := get[[]string](d.document, opencodeServerPlace.with("command")); len(argv) > 0 {
		return call{Command: argv[0], Args: argv[1:]}, true
	}
	return call{Args: []string{}}, d.find(opencodeServerPlace.with("type")) != nil
}

func (d opencodeServers) setServer(command string, args ...string) error {
	if _, listed := d.server(); listed {
		d.set(opencodeServerPlace.with("command", 0), command)
		return nil
	}
	if !d.old.exists { // or OpenCode's first start would change a file that may be committed
		d.set(schemaPlace, opencodeSchema)
	} else if d.holdsOnlySchema() {
		d.found[theirSchema] = ""
	}
	delete(d.found, theirOptions)
	if d.find(opencodeServerPlace) != nil {
		d.found[theirOptions] = ""
	}
	d.set(opencodeServerPlace.with("type"), "local")
	d.set(opencodeServerPlace.with("command"), slices.Concat([]string{command}, args))
	return nil
}

func (d opencodeServers) dropServer() error {
	_, theirs := d.found[theirSchema]
	delete(d.found, theirSchema)
	if _, options := d.found[theirOptions]; options {
		delete(d.found, theirOptions)
		d.delete(opencodeServerPlace.with("command"))
		d.delete(opencodeServerPlace.with("type"))
		return nil
	}
	d.delete(opencodeServerPlace)
	if d.holdsOnlySchema() && !theirs {
		d.delete(schemaPlace)
	}
	return nil
}

func (d opencodeServers) holdsOnlySchema() bool {
	return len(items(&d.root)) == 1 && d.find(schemaPlace) != nil
}
