#!/bin/sh
# Runs the whole loop in a scratch repository with the binaries in $1. The
# script plays Claude Code's part by sending the hook the events that it would.
# Each step checks its result, so a broken loop fails the demo.
set -eu
PATH=$1:$PATH
export PATH STET_NO_OPEN=1
unset CLAUDE_PROJECT_DIR CLAUDECODE AI_AGENT
repo=$(mktemp -d)
trap 'rm -rf "$repo"' EXIT
cd "$repo"

step() { printf '\n== %s\n' "$1"; }

# run COMMAND... shows a command and its output, which it leaves in $out.
run() {
	printf '$'
	for word; do
		case $word in *[' *?']*) printf " '%s'" "$word" ;; *) printf ' %s' "$word" ;; esac
	done
	echo
	out=$("$@")
	printf '%s\n' "$out" | sed 's/^/  /'
}

expect() {
	case $out in *"$1"*) ;; *) echo "demo: expected \"$1\" there" >&2 && exit 1 ;; esac
}

# event SESSION NAME FIELDS sends the hook an event, and leaves its answer in $reply.
event() {
	reply=$(printf '{"session_id":"%s","cwd":"%s","hook_event_name":"%s",%s}' "$1" "$repo" "$2" "$3" | stet-hook)
}

# person SESSION PROMPT is the person typing in the chat.
person() {
	echo "[$1] > $2"
	event "$1" UserPromptSubmit "\"prompt\":\"$2\""
}

# agent SESSION TOOL PATH shows what the hook tells an agent that calls a tool.
agent() {
	echo "[$1] $2 $3"
	event "$1" PreToolUse "\"tool_name\":\"$2\",\"tool_input\":{\"file_path\":\"$3\"}"
	case $reply in
	*'"deny"'*) out='denied' ;;
	*) out='goes ahead' ;;
	esac
	echo "  -> $out"
	[ -z "$reply" ] || printf '%s\n' "$reply" |
		awk '{ sub(/.*(Reason|Context)":"/, ""); sub(/"}}$/, ""); gsub(/\\"/, "\""); gsub(/\\n/, "\n  | "); print "  | " $0 }'
	out="$out $reply"
}

git init -q .
mkdir -p billing web
echo 'package billing' >billing/tax.go
echo '<h1>Basket</h1>' >web/basket.html

step 'Wire a repository'
run stet claude

step 'The person corrects the agent once, in the chat, and the agent proposes a rule'
person monday 'Looks fine. But never label a button OK, say what it does. Now fix the footer.'
run stet propose 'Buttons say what they do' --globs 'web/**' --quote 'never label a button OK'
event monday PostToolUse "\"tool_name\":\"mcp__stet__stet_propose\",\"tool_input\":{},\"tool_response\":{\"id\":\"$out\"}"

step 'Their own sentence reaches the next session at once'
agent monday-evening Read web/basket.html
expect 'But never label a button OK, say what it does.'

step 'One command in the same chat makes it a rule'
echo '[monday] > /stet accept'
event monday UserPromptExpansion '"command_name":"stet","command_source":"projectSettings","command_args":"accept"'
printf '%s\n' "$reply" | awk '{ sub(/.*"reason":"/, ""); sub(/"}$/, ""); gsub(/\\n/, "\n  "); print "  " $0 }'
agent tuesday Read web/basket.html
expect 'Buttons say what they do'

step 'A note reaches the next agent that opens the file'
run stet note 'Tax is rounded per line, so totals can differ by a cent' --globs 'billing/**'
agent tuesday Read billing/tax.go
expect 'rounded per line'

step 'A rule arrives before the write that it governs'
run stet rule 'Money is whole cents, never a float' --globs 'billing/**'
agent wednesday Write billing/refund.go
expect denied
agent wednesday Write billing/refund.go
expect 'goes ahead'

step 'An open question closes its paths'
run stet ask 'What should an empty basket say?' 'No items' 'Nothing here yet. Browse the bread' \
	--id empty-basket --globs 'web/**' --shuffle=false
agent wednesday Edit web/basket.html
expect denied

step 'A person decides (a bare "stet decide" shows the variants blind), and the verdict becomes a rule'
run stet decide empty-basket B --because 'Empty states name the next step'
run stet await empty-basket
expect 'verdict: B'
agent wednesday Edit web/basket.html
expect 'Empty states name the next step'
agent wednesday Edit web/basket.html
expect 'goes ahead'

step 'All of it is plain text, to commit with the code'
run cat .stet/RULES.md
