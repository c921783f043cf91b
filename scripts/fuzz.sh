#!/bin/sh
# Usage: fuzz.sh TIME [PACKAGE...]
# Runs each fuzz target for TIME, and fails at the end if any of them did.
set -eu
go=${GO:-go} time=$1
shift
[ $# -gt 0 ] || set -- ./...

listing=$("$go" test -list '^Fuzz' "$@") || { printf '%s\n' "$listing" >&2 && exit 1; }
targets=$(printf '%s\n' "$listing" | awk '/^Fuzz/ { names[n++] = $1 } /^ok/ { for (i = 0; i < n; i++) print $2 ":" names[i]; n = 0 }')
[ -n "$targets" ] || { echo "fuzz: no target in $*" >&2 && exit 1; }

failed=
for target in $targets; do
	echo "== $target"
	"$go" test -run '^$' -fuzz "^${target#*:}\$" -fuzztime "$time" -fuzzminimizetime 200x "${target%:*}" || failed="$failed $target"
done
[ -z "$failed" ] || { echo "fuzz: failed:$failed" >&2 && exit 1; }
