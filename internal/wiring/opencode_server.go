package wiring

import "slices"

var (
	opencodeServerKey = jsonPath{"mcp", serverName}
	schemaKey         = jsonPath{"$schema"}
)

// OpenCode writes this into any settings that lack it.
const opencodeSchema = "https://opencode.ai/config.json"

// inheritedSchema is the receipt's key for a file that held a schema and nothing else.
const inheritedSchema = "their schema"

// theirOptions is its key for an entry that held only options, such as "enabled".
const theirOptions = "their options"

// opencodeServers lists a server with its program and arguments in one array.
type opencodeServers struct{ *document }

// openOpenCodeServers reads one file of settings.
func openOpenCodeServers(p *Plan, path string, as format) (opencodeServers, error) {
	d, err := p.openAs(path, as)
	if err == nil {
		err = d.expect('{', opencodeServerKey[:1], opencodeServerKey)
	}
	return opencodeServers{d}, err
}

// server does not count an entry that only sets options, such as "enabled", for one listed elsewhere.
func (d opencodeServers) server() (call, bool) {
	if argv := get[[]string](d.document, opencodeServerKey.with("command")); len(argv) > 0 {
		return call{Command: argv[0], Args: argv[1:]}, true
	}
	return call{Args: []string{}}, d.find(opencodeServerKey.with("type")) != nil
}

func (d opencodeServers) setServer(command string, args ...string) error {
	if _, listed := d.server(); listed {
		d.set(opencodeServerKey.with("command", 0), command)
		return nil
	}
	if !d.old.exists { // or OpenCode's first start would change a file that may be committed
		d.set(schemaKey, opencodeSchema)
	} else if d.holdsOnlySchema() {
		d.recorded[inheritedSchema] = ""
	}
	delete(d.recorded, theirOptions)
	if d.find(opencodeServerKey) != nil {
		d.recorded[theirOptions] = ""
	}
	d.set(opencodeServerKey.with("type"), "local")
	d.set(opencodeServerKey.with("command"), slices.Concat([]string{command}, args))
	return nil
}

func (d opencodeServers) dropServer() error {
	_, inherited := d.recorded[inheritedSchema]
	delete(d.recorded, inheritedSchema)
	if _, options := d.recorded[theirOptions]; options {
		delete(d.recorded, theirOptions)
		d.delete(opencodeServerKey.with("command"))
		d.delete(opencodeServerKey.with("type"))
		return nil
	}
	d.delete(opencodeServerKey)
	if d.holdsOnlySchema() && !inherited {
		d.delete(schemaKey)
	}
	return nil
}

func (d opencodeServers) holdsOnlySchema() bool {
	return len(items(&d.root)) == 1 && d.find(schemaKey) != nil
}
