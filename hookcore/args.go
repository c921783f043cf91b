package hookcore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stet/internal/buildinfo"
	"stet/internal/client"
	"stet/internal/rulebook"
)

const usage = `Usage: stet-hook [EVENT] [--client NAME] [--budget TOKENS] [--plugin] [--user] < PAYLOAD
       stet-hook --wake [--plugin] < PAYLOAD
       stet-hook events

Answer one event from an agent's client. "stet claude" wires this up, and
"stet hook" is the same program. The payload names its event unless EVENT does;
"events" lists them.

    --client NAME     whose payload it is, by default the first of:
                      %s
    --budget TOKENS   of rules in one delivery (default 1500)
    --plugin          the caller is the Claude Code plugin; if the project's own
                      hook gets the same event, only one of the two answers
    --user            likewise, the caller is the person's own settings
    --wake            after a Stop, wait for the verdict on a question of this
                      session; then print it on stderr and exit 2

    $ echo '{"session_id":"try"}' | stet-hook session-start
`

type options struct {
	dialect *client.Client
	event   client.Kind // from the command line, if given there
	budget  int
	wake    bool
	plugin  bool
	user    bool
	print   string // an answer that needs no payload
}

// parseArgs is written out because a flag package would slow every start.
func parseArgs(args []string) (options, error) {
	opts := options{dialect: client.Claude, budget: rulebook.Budget}
	listing := false
	for i := 0; i < len(args); i++ {
		arg, value, hasValue := strings.Cut(args[i], "=")
		if (arg == "--client" || arg == "--budget") && !hasValue {
			i++
			if i == len(args) {
				return opts, fmt.Errorf("%s needs a value", arg)
			}
			value = args[i]
		}
		switch arg {
		case "-h", "--help":
			var names []string
			for _, c := range client.All {
				names = append(names, c.Name)
			}
			return options{print: fmt.Sprintf(usage, strings.Join(names, ", "))}, nil
		case "-v", "--version":
			return options{print: buildinfo.Version() + "\n"}, nil
		case "events":
			listing = true
		case client.WakeFlag:
			opts.wake = true
		case "--plugin":
			opts.plugin = true
		case client.UserFlag:
			opts.user = true
		case "--client":
			opts.dialect = client.Named(value)
			if opts.dialect == nil {
				return opts, fmt.Errorf("unknown client %q", value)
			}
		case "--budget":
			var err error
			if opts.budget, err = strconv.Atoi(value); err != nil || opts.budget < 1 {
				return opts, fmt.Errorf("--budget takes a number of tokens, not %q", value)
			}
		default:
			opts.event = client.KindNamed(arg)
			if opts.event == client.UnknownEvent {
				return opts, fmt.Errorf("unknown hook event or flag %q", args[i])
			}
		}
	}
	if listing {
		names := slices.Clone(client.KindNames[1:])
		for _, s := range opts.dialect.Hooks() {
			names = append(names, s.Event)
		}
		opts.print = `{"version":` + strconv.Quote(buildinfo.Version()) + `,"events":["` + strings.Join(names, `","`) + `"]}` + "\n"
	}
	return opts, nil
}
