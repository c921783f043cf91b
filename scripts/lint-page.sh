#!/bin/sh
# Type-checks and lints the judge's page and OpenCode's plugin, with the versions in package.json.
set -eu
cd "$(dirname "$0")/.."

if ! command -v npm >/dev/null; then
	echo "lint-page: npm is not on PATH, so the page is not checked" >&2
	[ -z "${CI:-}" ]
	exit
fi

# Under .tools, since Go's ./... would walk a node_modules at the top.
tools=.tools/page
if ! cmp -s package.json $tools/installed.json; then
	mkdir -p $tools
	cp package.json $tools/
	npm install --prefix $tools --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error
	cp package.json $tools/installed.json
fi
cp eslint.config.js $tools/ # beside what it imports
$tools/node_modules/.bin/tsc --project tsconfig.json
$tools/node_modules/.bin/eslint --config $tools/eslint.config.js --max-warnings 0 judge/page internal/wiring/*.js
