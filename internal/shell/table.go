package shell

import "strings"

// A role is what a program does with its operands.
type role int

const (
	inert     role = iota // nothing: they are not files
	reads                 // reads them
	changes               // creates or changes them
	removes               // removes them
	makesDirs             // makes them, as directories
	formats               // rewrites them, or the files below them
	converts              // reads the first and writes the second
	runs                  // may write anything, so is opaque
	wraps                 // runs them as a command
	launches              // runs them as a command from a package
	builtin               // changes the shell itself: see reader.builtin
	custom                // see reader.customProgram, under the row's first name
)

// A program is a row of the table. Lists are separated by spaces.
type program struct {
	names string // "ruff:format" names a subcommand, and goes before any row for "ruff"
	does  role

	valued   string // flags that take a value,
	in, out  string // or the name of a file that is read, or written,
	chdir    string // or a directory to work in,
	pairs    string // or two values,
	attached string // or a value only if it is in the same word
	words    bool   // -abc is one flag, not three
	ordered  bool   // flags end at the first operand that is not skipped

	skip   int    // how many operands come before the files,
	noSkip string // unless one of these flags is given

	write    string // if set, the program only reads unless one of these flags is given
	check    string // with one of these flags, it only reads
	opaqueIf string // with one of these flags, it is opaque

	suffixes string // the files that a formatter takes from a directory
	globs    bool   // it expands wildcards itself
	filter   bool   // without files it prints, rather than taking the whole project
}

// rowFor finds a program's row, and returns the arguments after any subcommand.
func rowFor(name string, args []string) (*program, []string) {
	if bare := strings.TrimRight(name, "0123456789.-"); has("python pypy pip perl ruby php clang-format", bare) {
		name = bare
	}
	if name == "" || len(name) > blockSize || name != ":" && strings.Contains(name, ":") {
		return nil, nil
	}
	one, two := "", ""
	if len(at(args, 0))+len(at(args, 1)) < maxPath {
		one = name + ":" + at(args, 0)
		two = one + ":" + at(args, 1)
	}
	for _, rows := range [...][]program{readers, writers, formatters, runners} {
		for i := range rows {
			switch p := &rows[i]; {
			case !strings.Contains(p.names, name):
			case has(p.names, two):
				return p, args[2:]
			case has(p.names, one):
				return p, args[1:]
			case has(p.names, name):
				return p, args
			}
		}
	}
	return nil, nil
}

var readers = []program{
	{names: "stet echo printf : true false test [ pwd which whereis type hash help man whatis apropos alias unalias exit return break continue wait sleep jobs kill pgrep pkill killall ps top pidof lsof"},
	{names: "date cal whoami id groups who hostname uname arch nproc uptime free df printenv locale tty stty tput clear getconf ulimit umask shopt setopt history times dirs sync sw_vers lscpu vm_stat netstat ss"},
	{names: "basename dirname seq yes expr bc dc tr factor numfmt uuidgen envsubst ping dig nslookup host pbcopy pbpaste logger"},
	{names: "realpath readlink mktemp", valued: "-p --suffix --relative-to --relative-base"},
	{names: "cat tac rev zcat bzcat xzcat zstdcat less more md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum sum wc tsort readelf objdump nm ldd otool zipinfo pdfinfo identify cloc tokei", does: reads},
	{names: "head tail", does: reads, valued: "-n -c -s --lines --bytes --pid"},
	{names: "ls exa eza lsd dir", does: reads, valued: "-I -w -T --ignore --level --width"},
	{names: "bat batcat", does: reads, valued: "-l -r -H --language --line-range --style --theme"},
	{names: "tree", does: reads, valued: "-L -I -P --filelimit", out: "-o"},
	{names: "stat file du", does: reads, valued: "-c -f -d -t -B --format --printf --max-depth --exclude"},
	{names: "cut paste nl column fold fmt expand unexpand pr", does: reads, valued: "-d -f -c -b -s -w -v -N --delimiter --fields --width"},
	{names: "od hexdump strings shasum", does: reads, valued: "-A -t -N -j -n -s -e -a"},
	{names: "cmp comm join diff diff3 colordiff delta difft", does: reads, valued: "-U -C -x -I -L -W -F --label --exclude"},
	{names: "grep egrep fgrep zgrep ggrep", does: reads, skip: 1, noSkip: "-e -f --regexp --file", in: "-f --file", valued: "-e -A -B -C -m -d -D --regexp --include --exclude --exclude-dir --max-count --context --after-context --before-context --label"},
	{names: "rg", does: reads, skip: 1, noSkip: "-e -f --regexp --file --files", in: "-f --file", opaqueIf: "--pre", valued: "-e -A -B -C -m -g -t -T -r -j -M -E -d --regexp --glob --iglob --type --type-not --type-add --replace --max-count --max-depth --max-columns --max-filesize --context --after-context --before-context --color --colors --sort --sortr --threads --encoding --ignore-file"},
	{names: "ag ack", does: reads, skip: 1, valued: "-A -B -C -G -m --ignore --ignore-dir"},
	{names: "jq gojq jaq", does: reads, skip: 1, noSkip: "-f --from-file", in: "-f --from-file", valued: "--indent -L", pairs: "--arg --argjson --slurpfile --rawfile"},
	{names: "sort gsort shuf", does: reads, out: "-o --output", valued: "-k -t -S -T --key --field-separator"},
	{names: "base64 base32", does: reads, out: "-o --output", valued: "-w -b --wrap"},
	{names: "iconv", does: reads, out: "-o --output", valued: "-f -t --from-code --to-code"},
	{names: "xmllint", does: reads, out: "-o --output", valued: "--xpath --schema --encode"},
	{names: "pandoc", does: reads, out: "-o --output", valued: "-f -t -V -M -c --from --to --template --metadata --css"},
	{names: "shellcheck yamllint hadolint actionlint flake8 pylint pyflakes pycodestyle mypy pyright staticcheck", does: reads, valued: "-e -s -f -S -c -d -p --config --select --ignore --max-line-length --disable --python-version"},
	{names: "go:version go:list go:doc go:help go:mod:graph go:mod:why go:mod:verify go:vet"},
	{names: "go:env cargo:tree cargo:metadata cargo:version rustup:show terraform:validate terraform:show terraform:output terraform:version"},
	{names: "npm:ls npm:list npm:view npm:info npm:show npm:outdated npm:why npm:explain npm:whoami npm:root npm:prefix npm:config:get npm:pkg:get npm:-v pnpm:ls pnpm:list pnpm:why pnpm:outdated pnpm:-v yarn:list yarn:why yarn:info yarn:-v"},
	{names: "pip:list pip:show pip:freeze pip:check uv:pip:list uv:pip:show uv:pip:freeze uv:tree poetry:show brew:list brew:info mise:ls mise:tasks mise:which"},
	{names: "docker:ps docker:images docker:logs docker:inspect docker:info docker:version docker:compose:ps docker:compose:logs kubectl:get kubectl:describe kubectl:logs"},
	{names: "gh:api gh:status gh:search gh:auth:status gh:repo:view gh:release:list gh:release:view gh:workflow:list gh:workflow:view gh:run:list gh:run:view gh:run:watch"},
	{names: "gh:pr:view gh:pr:list gh:pr:diff gh:pr:checks gh:pr:status gh:pr:create gh:pr:edit gh:pr:comment gh:pr:review gh:issue:view gh:issue:list gh:issue:create gh:issue:edit gh:issue:comment", in: "-F --body-file", valued: "-b -t --body --title"},
}

var writers = []program{
	{names: "rm grm unlink rmdir rimraf trash trash-put", does: removes},
	{names: "mkdir mkdirp", does: makesDirs, valued: "-m --mode"},
	{names: "touch", does: changes, valued: "-d -t -r --date --reference"},
	{names: "truncate fallocate shred mkfifo", does: changes, valued: "-s -r -l -n -m --size --reference --length"},
	{names: "uniq", does: converts, valued: "-f -s -w"},
	{names: "xxd", does: converts, valued: "-c -g -l -s -o -n -cols -len", words: true},
	{names: "json.tool", does: converts, valued: "--indent"},
	{names: "sd", does: changes, skip: 2, valued: "-f -n --flags --max-replacements", check: "-p --preview"},
	{names: "tee gtee", does: custom},
	{names: "sponge", does: custom},
	{names: "cp gcp", does: custom, valued: "-t -S --target-directory --suffix"},
	{names: "mv gmv", does: custom, valued: "-t -S --target-directory --suffix"},
	{names: "ln gln link", does: custom, valued: "-t -S --target-directory --suffix"},
	{names: "install ginstall", does: custom, valued: "-t -S -m -o -g --target-directory --suffix --mode --owner --group"},
	{names: "rsync", does: custom, valued: "-e -f -T -B --rsh --filter --exclude --include --exclude-from --include-from --files-from --chmod --chown --link-dest --backup-dir --suffix --port --timeout --bwlimit --max-size --min-size", out: "--log-file"},
	{names: "scp", does: custom, valued: "-P -i -o -F -J -l -c"},
	{names: "chmod chown chgrp", does: custom},
	{names: "dd", does: custom},
	{names: "sed gsed", does: custom, valued: "-e --expression --line-length", in: "-f --file", attached: "-i -I"},
	{names: "awk gawk mawk nawk", does: custom, valued: "-F -v -i -e --include --assign --field-separator --source", in: "-f --file", ordered: true},
	{names: "ed red", does: custom, valued: "-p"},
	{names: "vim vi nvim ex", does: custom, valued: "-c --cmd -u -U -i -S -T"},
	{names: "yq", does: custom, valued: "-o -p -I --output-format --input-format --indent --expression", in: "--from-file", pairs: "--arg --argjson", opaqueIf: "-s --split-exp"},
	{names: "dos2unix unix2dos mac2unix unix2mac", does: custom, valued: "-c --convmode", check: "-i --info"},
	{names: "patch gpatch", does: custom, valued: "-p -F -z -B -D -V -r -o -i --strip --fuzz --suffix --output --input --reject-file", chdir: "-d --directory"},
	{names: "apply_patch applypatch apply-patch", does: custom},
	{names: "curl", does: custom, out: "-D -c --dump-header --cookie-jar --trace --trace-ascii --stderr", in: "-T --upload-file", opaqueIf: "-K --config -J", valued: "-o --output --output-dir --url -X -H -d -u -A -e -b -F -m -w -x -r -C -K -E -z -U --request --header --data --data-raw --data-binary --data-urlencode --json --form --user --user-agent --cookie --max-time --connect-timeout --retry --retry-delay --write-out --proxy --proto --cacert --cert --key --resolve"},
	{names: "wget", does: custom, out: "-o -a --output-file --append-output", opaqueIf: "-r -m -i -p -x --recursive --mirror --input-file --content-disposition", valued: "-O -P -T -t -U -w -e -i -l -A -R --output-document --directory-prefix --header --timeout --tries --user-agent --post-data --user --password"},
	{names: "tar gtar bsdtar", does: custom, valued: "-f -C -T -X -I -b --file --directory --files-from --exclude --exclude-from --strip-components --transform --owner --group --mtime --format"},
	{names: "zip", does: custom, valued: "-x -i -P -n -b -t"},
	{names: "unzip", does: custom, valued: "-d -x -P"},
	{names: "gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd", does: custom, valued: "-S -T --suffix", out: "-o", check: "-c -t -l --stdout --to-stdout --test --list"},
	{names: "go:build", does: custom, words: true, out: "-o", chdir: "-C", valued: "-tags -ldflags -gcflags -mod -p"},
	{names: "go:test", does: runs, words: true, out: "-o -coverprofile -cpuprofile -memprofile", chdir: "-C", valued: "-run -bench -tags"},
	{names: "gcc g++ cc c++ clang clang++ rustc", does: runs, words: true, out: "-o"},
	{names: "openssl", does: runs, words: true, out: "-out -keyout", in: "-in"},
	{names: "tsc vue-tsc", does: runs, words: true, check: "--noEmit -noEmit -v --showConfig", in: "-p --project", valued: "--target --module --lib --jsx"},
}

const (
	cSuffixes      = ".c .h .cc .cpp .cxx .hpp .m .mm .proto"
	scriptSuffixes = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"
	pythonSuffixes = ".py .pyi .ipynb"
	ruffFlags      = "--config --select --ignore --extend-select --extend-ignore --exclude --extend-exclude --line-length --target-version --output-format --stdin-filename --fixable --unfixable --per-file-ignores --cache-dir --range"
)

var formatters = []program{
	{names: "gofmt gofumpt goimports golines gci:write", does: formats, write: "-w --write-output", valued: "-r -local -srcdir -lang -modpath -m --max-len", words: true, suffixes: ".go", filter: true},
	{names: "go:fmt go:fix", does: formats, check: "-n -diff", valued: "-mod", words: true, suffixes: ".go"},
	{names: "golangci-lint:run", does: formats, write: "--fix", valued: "-c -E -D --config --enable --disable --timeout --new-from-rev --build-tags", suffixes: ".go"},
	{names: "golangci-lint:fmt", does: formats, check: "-d --diff", valued: "-c -E --config --enable", suffixes: ".go"},
	{names: "prettier", does: formats, write: "-w --write", globs: true, filter: true, valued: "--config --ignore-path --parser --plugin --log-level --loglevel --print-width --tab-width --trailing-comma --arrow-parens --end-of-line --prose-wrap --quote-props --stdin-filepath --config-precedence --cache-location --cache-strategy", suffixes: scriptSuffixes + " .json .jsonc .css .scss .less .html .md .mdx .yaml .yml .graphql"},
	{names: "eslint eslint_d oxlint standard xo", does: formats, write: "--fix", globs: true, out: "-o --output-file", valued: "-c -f --config --format --ext --rule --rulesdir --plugin --parser --parser-options --env --global --ignore-path --ignore-pattern --max-warnings --fix-type --cache-location --stdin-filename", suffixes: scriptSuffixes},
	{names: "stylelint", does: formats, write: "--fix", globs: true, valued: "-c -f -i --config --formatter --ignore-path --custom-syntax", suffixes: ".css .scss .less"},
	{names: "markdownlint markdownlint-cli markdownlint-cli2", does: formats, write: "-f --fix", globs: true, valued: "-c -i -p --config --ignore --disable", suffixes: ".md"},
	{names: "biome:format biome:check biome:lint biome:ci", does: formats, write: "--write --fix --apply --apply-unsafe", valued: "--config-path --indent-style --indent-width --line-width --reporter --max-diagnostics --only --skip", suffixes: scriptSuffixes + " .json .jsonc .css"},
	{names: "deno:fmt dprint:fmt oxfmt", does: formats, check: "--check", globs: true, valued: "-c --config --ext --line-width"},
	{names: "black blue", does: formats, check: "--check --diff -c --code", valued: "-l -t -c -W --code --line-length --target-version --config --include --exclude --extend-exclude --force-exclude --stdin-filename", suffixes: pythonSuffixes},
	{names: "ruff:format", does: formats, check: "--check --diff", valued: ruffFlags, suffixes: pythonSuffixes},
	{names: "ruff:check ruff", does: formats, write: "--fix --fix-only --add-noqa", check: "--diff --no-fix", valued: ruffFlags, out: "-o --output-file", suffixes: pythonSuffixes},
	{names: "isort", does: formats, check: "-c -d --check --check-only --diff --stdout", valued: "-l -w -m -p -s --profile --line-length --settings-path --settings-file --skip --skip-glob --src", suffixes: pythonSuffixes},
	{names: "autopep8 yapf autoflake docformatter", does: formats, write: "-i --in-place", valued: "-j -e --style --max-line-length --select --ignore --exclude --imports", suffixes: pythonSuffixes},
	{names: "pyupgrade", does: formats, suffixes: pythonSuffixes},
	{names: "rustfmt", does: formats, check: "--check --emit=stdout --print-config", valued: "--edition --config --config-path --emit --color --style-edition", suffixes: ".rs", filter: true},
	{names: "cargo:fmt", does: custom, valued: "-p --package --manifest-path"},
	{names: "clang-format", does: formats, write: "-i", check: "-n --dry-run", valued: "-style --style --assume-filename --lines", words: true, suffixes: cSuffixes, filter: true},
	{names: "clang-tidy", does: formats, write: "-fix --fix --fix-errors", valued: "-p --checks", words: true, suffixes: cSuffixes},
	{names: "shfmt", does: formats, write: "-w --write", valued: "-i -ln --indent --language-dialect --filename", words: true, suffixes: ".sh .bash .bats", filter: true},
	{names: "terraform:fmt tofu:fmt", does: formats, check: "-check --check", words: true, suffixes: ".tf .tfvars"},
	{names: "rubocop standardrb", does: formats, write: "-a -A -x --autocorrect --autocorrect-all --auto-correct --auto-correct-all --fix --fix-layout", valued: "-c -f -r --config --only --except --format --require", out: "-o --out", suffixes: ".rb .rake .gemspec"},
	{names: "stylua", does: formats, check: "-c --check", valued: "-f -g --config-path --indent-type --indent-width --column-width", suffixes: ".lua"},
	{names: "taplo:fmt taplo:format", does: formats, check: "--check", valued: "-c -o --config --option", suffixes: ".toml"},
	{names: "yamlfmt", does: formats, check: "-lint -dry", valued: "-conf", words: true, suffixes: ".yaml .yml"},
	{names: "mdformat", does: formats, check: "--check", valued: "--wrap", suffixes: ".md"},
	{names: "sqlfluff:fix sqlfluff:format", does: formats, valued: "-d -r -e --dialect --rules --config", suffixes: ".sql"},
	{names: "buf:format", does: formats, write: "-w --write", valued: "--path --config", suffixes: ".proto"},
	{names: "dart:format", does: formats, check: "-o=none -o=show --output=none --output=show", valued: "-o -l --output --line-length", suffixes: ".dart"},
	{names: "mix:format", does: formats, check: "--check-formatted --dry-run", globs: true, suffixes: ".ex .exs .heex"},
	{names: "zig:fmt", does: formats, check: "--check --stdin", suffixes: ".zig .zon"},
	{names: "swiftformat", does: formats, check: "--lint --dryrun", valued: "--config --swiftversion --rules --disable", suffixes: ".swift"},
	{names: "swift-format:format swift-format swift:format", does: formats, write: "-i --in-place", valued: "--configuration", suffixes: ".swift"},
	{names: "ktlint", does: formats, write: "-F --format", globs: true, suffixes: ".kt .kts"},
	{names: "google-java-format", does: formats, write: "-i -r --replace", suffixes: ".java"},
	{names: "php-cs-fixer:fix phpcbf pint", does: formats, check: "--dry-run --test", valued: "--config --rules --preset", suffixes: ".php"},
	{names: "nixfmt alejandra nixpkgs-fmt", does: formats, check: "-c --check", suffixes: ".nix", filter: true},
	{names: "codespell typos", does: formats, write: "-w --write-changes", valued: "-L -S -I -c --skip --config"},
}

const npxFlags = "-p -c --package --call --registry --cache --workspace"

var runners = []program{
	{names: "cd pushd popd eval trap source . set shift disown unset getopts", does: builtin, valued: "-o"},
	{names: "read mapfile readarray", does: builtin, valued: "-a -d -n -N -p -u"},
	{names: "bash sh zsh dash ksh ash mksh", does: custom},
	{names: "pwsh powershell", does: custom},
	{names: "cmd", does: custom},
	{names: "git", does: custom, ordered: true, chdir: "-C", valued: "-c --git-dir --work-tree --namespace --config-env"},
	{names: "find gfind", does: custom},
	{names: "fd fdfind", does: custom},
	{names: "python pypy py", does: custom},
	{names: "node nodejs bun:-e deno:eval tsx ts-node", does: custom, ordered: true, valued: "-e -p -pe -r --eval --print --require --import --loader --input-type --env-file"},
	{names: "ruby", does: custom},
	{names: "perl", does: custom},
	{names: "php", does: custom, ordered: true, valued: "-r -d -c", in: "-f", check: "-l -v -m -i"},
	// These are not wrappers: their arguments are tasks, packages, prompts or commands for another machine.
	{names: "make gmake just task rake gradle gradlew mvn apt apt-get dnf yum apk pacman gem claude codex gemini copilot opencode", does: runs},
	{names: "ssh mosh podman nerdctl docker-compose lxc incus vagrant adb oc helm aws az gcloud gsutil s3cmd rclone hdfs heroku fly", does: runs},
	{names: "command", does: wraps, ordered: true, check: "-v -V"},
	{names: "builtin nohup setsid busybox toybox chronic unbuffer noglob cross-env", does: wraps, ordered: true},
	{names: "exec", does: wraps, ordered: true, valued: "-a"},
	{names: "env", does: wraps, ordered: true, valued: "-u -S --unset --split-string", chdir: "-C --chdir"},
	{names: "sudo doas", does: wraps, ordered: true, valued: "-u -g -p -h -C -r -t -T -U --user --group --prompt", chdir: "-D --chdir", check: "-l -v"},
	{names: "su", does: wraps, valued: "-c -s --command --shell"},
	{names: "time gtime", does: wraps, ordered: true, valued: "-f --format", out: "-o --output"},
	{names: "timeout gtimeout", does: wraps, ordered: true, skip: 1, valued: "-s -k --signal --kill-after"},
	{names: "nice ionice stdbuf", does: wraps, ordered: true, valued: "-n -c -i -o -e --adjustment"},
	{names: "strace ltrace", does: wraps, ordered: true, valued: "-e -p -s", out: "-o"},
	{names: "caffeinate", does: wraps, ordered: true, valued: "-t -w"},
	{names: "watch", does: wraps, ordered: true, valued: "-n --interval"},
	{names: "flock", does: wraps, ordered: true, skip: 1, valued: "-w -E -c --timeout --wait --command"},
	{names: "script", does: wraps, skip: 1, valued: "-c --command", opaqueIf: "-c --command"},
	{names: "taskset chrt direnv:exec", does: wraps, ordered: true, skip: 1},
	{names: "xargs gxargs", does: wraps, ordered: true, valued: "-I -J -n -P -L -d -s -E --max-args --max-procs --delimiter", in: "-a --arg-file", attached: "-i -l -e"},
	{names: "mise:exec mise:x rtx:exec", does: wraps, valued: "-c --command", chdir: "-C --cd"},
	{names: "bundle:exec rbenv:exec pyenv:exec asdf:exec", does: wraps, ordered: true},
	{names: "npx pnpx bunx", does: launches, ordered: true, valued: npxFlags, chdir: "--cwd", opaqueIf: "--workspace --workspaces"},
	{names: "npm", does: launches, ordered: true, valued: "-w --workspace --prefix --registry --loglevel --cache --userconfig", opaqueIf: "-w --workspace --workspaces"},
	{names: "pnpm yarn bun", does: launches, ordered: true, valued: "-F --filter", chdir: "-C --dir --cwd", opaqueIf: "-F --filter -r --recursive -w"},
	{names: "uv:run uv:tool:run uvx pipx:run", does: launches, ordered: true, valued: "-p -w --python --with --with-requirements --from --spec --project --package --extra --group --env-file --index", chdir: "--directory"},
	{names: "poetry:run pipenv:run pdm:run hatch:run rye:run pixi:run conda:run", does: launches, ordered: true, valued: "-n -e --name"},
	{names: "go:run go:tool", does: launches, ordered: true, words: true, valued: "-tags -ldflags -mod -modfile", chdir: "-C"},
}
