package shell

import (
	"path"
	"strings"
)

// gitHarmless leave the working tree alone, and name no files of it.
const gitHarmless = "branch tag remote fetch push rev-parse rev-list show-ref show-branch for-each-ref symbolic-ref update-ref " +
	"describe reflog merge-base name-rev cat-file ls-remote count-objects fsck gc prune repack pack-refs notes cherry " +
	"range-diff verify-commit verify-tag write-tree commit-tree mktree merge-tree update-index init help version var " +
	"check-ref-format interpret-trailers maintenance"

// gitReaders only read the paths that they are given.
const gitReaders = "status diff log show blame annotate shortlog whatchanged ls-files ls-tree add stage commit grep " +
	"check-ignore check-attr hash-object diff-tree diff-index diff-files"

func gitFlags(sub string) string {
	switch sub {
	case "commit":
		return "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer"
	case "push":
		return "-o --push-option --repo"
	case "grep":
		return "-e -f -A -B -C -m --max-depth"
	case "checkout", "switch":
		return "-b -B -c -C --orphan --create --force-create --conflict --pathspec-from-file"
	case "restore":
		return "-s --source --conflict --pathspec-from-file"
	case "stash":
		return "-m --message --pathspec-from-file"
	case "clean":
		return "-e --exclude"
	case "apply":
		return "-p -C --directory --exclude --include --whitespace"
	case "clone", "worktree":
		return "-b -B -o -c -j --branch --depth --origin --config --reference --filter --reason"
	case "archive", "format-patch":
		return "-o --output --output-directory --format --prefix --remote"
	case "config":
		return "-f --file --type --default"
	case "log", "show", "diff", "blame", "shortlog":
		return "-n -S -G -L --output --grep --author --since --until --after --before --max-count --skip --date"
	}
	return ""
}

// git follows git, whose own flags are in top.
func (r *reader) git(top options, stdin string) string {
	sub := at(top.operands, 0)
	o := parseOptions(from(top.operands, 1), &program{valued: gitFlags(sub)})
	if !r.spend(len(o.flags)) {
		return hole
	}
	if tree := top.value("--work-tree"); tree != "" {
		r.dir = r.abs(tree)
	}
	first := at(o.operands, 0)
	if o.has("--help") {
		return hole
	}
	if o.has("--pathspec-from-file") && !has(gitReaders, sub) {
		r.opaque()
	}
	switch sub {
	case "":
	case "rev-parse":
		if o.has("--show-toplevel") {
			return r.root() + "\n"
		}
	case "mv":
		if !o.has("-n --dry-run") {
			r.copy("mv", options{operands: o.operands})
		}
	case "rm":
		if !o.has("--cached -n --dry-run") {
			r.pathspecs(Remove, o.operands)
		}
	case "restore":
		if !o.has("-S --staged") || o.has("-W --worktree") {
			r.pathspecs(Rewrite, o.operands)
		}
	case "checkout", "switch":
		r.gitCheckout(sub, o)
	case "reset":
		if o.has("--hard --merge --keep") {
			r.opaque()
		}
	case "clean":
		if o.has("-n --dry-run") {
			break
		}
		// It takes only untracked files, so under "." it may take none.
		if len(o.operands) == 0 || path.Clean(first) == "." || o.has("-X") {
			r.opaque()
		} else {
			r.pathspecs(Remove, o.operands)
		}
	case "stash":
		if has("list show drop clear create store", first) {
			break
		}
		if o.dashes >= 0 && o.dashes < len(o.operands) {
			r.pathspecs(Rewrite, o.operands[o.dashes:])
		} else if first == "push" {
			r.pathspecs(Rewrite, o.operands[1:])
		}
		r.opaque()
	case "apply", "am":
		r.gitApply(sub, o, stdin)
	case "worktree", "submodule", "bisect", "sparse-checkout", "lfs":
		switch {
		case sub == "worktree" && first == "add":
			r.write(Place, at(o.operands, 1))
		case sub == "worktree" && first == "remove":
			r.write(Remove, at(o.operands, 1))
		case first != "" && !has("list status summary log ls-files prune lock unlock", first):
			r.opaque()
		}
	case "clone":
		r.write(Place, at(o.operands, 1))
		r.opaque()
	case "archive":
		r.write(Change, o.value("-o --output"))
	case "format-patch":
		if !o.has("--stdout") {
			r.opaque()
		}
	case "config":
		if file := o.value("-f --file"); o.has("--unset --unset-all --remove-section") ||
			len(o.operands) > 1 && first != "get" && !o.has("--get --get-all --get-regexp") {
			r.write(Change, file)
		} else {
			r.read(file)
		}
	default:
		if has(gitReaders, sub) {
			r.write(Change, o.value("--output"))
			r.gitReads(sub, o)
		} else if !has(gitHarmless, sub) {
			r.opaque()
		}
	}
	return hole
}

// pathspec returns a path, or a pattern, for one of git's pathspecs.
func (r *reader) pathspec(spec string) string {
	if rest, ok := strings.CutPrefix(spec, ":/"); ok {
		spec = r.root() + "/" + rest
	} else if strings.HasPrefix(spec, ":") {
		return hole
	}
	return literalBrackets(markWild(spec))
}

func (r *reader) pathspecs(kind Kind, specs []string) {
	for _, spec := range specs {
		if strings.HasPrefix(spec, ":") && !strings.HasPrefix(spec, ":/") {
			r.opaque() // it may exclude part of the others
			return
		}
	}
	for _, spec := range specs {
		r.write(kind, r.pathspec(spec))
	}
}

// looksLikePath tells a path from a revision, where git would look at both.
func (r *reader) looksLikePath(s string) bool {
	if has(". ..", s) || strings.HasPrefix(s, "./") || strings.HasPrefix(s, "../") || strings.HasSuffix(s, "/") || isAbs(s) {
		return true
	}
	if strings.Contains(s, "..") || strings.ContainsAny(s, "~^:") || strings.Contains(s, "@{") || strings.HasPrefix(s, "origin/") {
		return false
	}
	if kind, _, ok := strings.Cut(s, "/"); ok && has("fix feat feature chore bugfix hotfix release refactor upgrade dependabot renovate", kind) && !r.isDir(kind) {
		return false // such as fix/next.js
	}
	ext := path.Ext(s)
	return len(ext) > 1 && isLetter(ext[1]) && ext != ".x" && !strings.Contains(ext, "-") || strings.Contains(s, "*") ||
		has("Makefile Dockerfile LICENSE README Gemfile Rakefile Justfile Procfile", path.Base(s)) ||
		strings.Contains(s, "/") && r.isDir(s)
}

// gitCheckout reads checkout and switch. Without "--", only git knows whether a
// name is a branch or a path, so this goes by how the name looks.
func (r *reader) gitCheckout(sub string, o options) {
	switch first := at(o.operands, 0); {
	case o.has("-b -B -c -C --create --force-create") || sub == "checkout" && o.has("--orphan"):
		if first != "" && first != "HEAD" {
			r.opaque()
		}
	case sub == "switch":
		r.opaque()
	case o.dashes >= 0 && o.dashes < len(o.operands):
		r.pathspecs(Rewrite, o.operands[o.dashes:])
	case r.looksLikePath(first) || first != "" && o.has("--ours --theirs"):
		r.pathspecs(Rewrite, o.operands)
	case len(o.operands) > 1:
		r.pathspecs(Rewrite, o.operands[1:])
	default:
		r.opaque()
	}
}

func (r *reader) gitReads(sub string, o options) {
	for i, arg := range o.operands {
		_, file, inRevision := strings.Cut(arg, ":")
		switch {
		case o.dashes >= 0 && i >= o.dashes, has("add stage status ls-files commit check-ignore hash-object", sub):
			r.read(r.pathspec(arg))
		case sub == "grep" && i == 0 && !o.has("-e -f"):
		case sub == "show" && inRevision:
			r.read(file)
		case o.dashes < 0 && (r.looksLikePath(arg) || r.isDir(arg)):
			r.read(r.pathspec(arg))
		}
	}
}

func (r *reader) gitApply(sub string, o options, stdin string) {
	r.read(o.operands...)
	if o.has("--cached") || o.has("--check --stat --numstat --summary") && !o.has("--apply") {
		return
	}
	if sub == "am" || o.has("--include --exclude") {
		r.opaque()
		if sub != "am" {
			return
		}
	}
	files := o.operands
	if len(files) == 0 {
		files = []string{"-"}
	}
	for _, file := range files {
		r.patch(r.content(file, stdin), patchOptions{
			strip: stripCount(o.value("-p"), 1), dir: o.value("--directory"), reverse: o.has("-R --reverse"),
			fromRoot: true, inline: file == "-" && stdin != hole,
		})
	}
}
