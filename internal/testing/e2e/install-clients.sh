#!/bin/sh
# Installs the pinned clients that the tests in this folder drive, each into its
# own folder under the git-ignored .tools/. Does nothing once they are there.
set -eu

tools=$(cd "$(dirname "$0")/../../.." && pwd)/.tools

# install FOLDER PACKAGE VERSION PROGRAM
install() {
	dir=$tools/$1
	if [ -x "$dir/node_modules/.bin/$4" ] && [ "$(cat "$dir/installed" 2>/dev/null)" = "$3" ]; then
		return
	fi
	if ! command -v npm >/dev/null; then
		echo "npm is not on PATH, so $2 is not installed and its tests will be skipped" >&2
		return
	fi
	echo "installing $2 $3 into .tools/$1" >&2
	mkdir -p "$dir"
	npm install --prefix "$dir" --no-save --no-package-lock --no-audit --no-fund --loglevel=error "$2@$3" >&2
	echo "$3" >"$dir/installed"
}

install ast-grep @ast-grep/cli 0.51.1 ast-grep
install claude-code @anthropic-ai/claude-code 2.1.358 claude
install codex @openai/codex 0.177.3 codex
install copilot @github/copilot 1.0.102 copilot
install gemini @google/gemini-cli 0.72.0 gemini
install mcp-sdk @modelcontextprotocol/sdk 1.32.3 node-which
install opencode opencode-ai 1.19.5 opencode
