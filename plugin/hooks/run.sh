# Starts stet-hook for the plugin. Claude Code would report a missing program
# at every event and with no remedy; this says it once, and blocks nothing.

say=
if [ "$1" = --say-missing ]; then
	say=1
	shift
fi

# "stet claude" sets these variables for binaries that are not on PATH.
for hook in "$STET_HOOK" "${STET_MCP:+${STET_MCP%/*}/stet-hook}" stet-hook; do
	if [ -n "$hook" ] && command -v "$hook" >/dev/null 2>&1; then
		exec "$hook" --plugin "$@"
	fi
done

cat >/dev/null
if [ -n "$say" ]; then
	echo '{"systemMessage": "stet is not installed, or stet-hook is not on PATH, so the stet plugin delivers no rules and holds no writes. Install stet (make install, in its checkout), put its directory on PATH, and restart Claude Code."}'
fi
