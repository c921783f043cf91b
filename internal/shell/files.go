package shell

import (
	"path"
	"slices"
	"strings"
)

// namesDir reports whether a target can only be a directory, or is one now.
func (r *reader) namesDir(name string) bool {
	return strings.HasSuffix(name, "/") || has(". ..", path.Base(name)) || r.isDir(name)
}

// place lists a copy of source at dest.
func (r *reader) place(source, dest string) {
	text := r.content(source, hole)
	w := Write{Path: r.target(dest), Kind: Place, From: r.abs(source)}
	r.record(w)
	if text != hole {
		r.files[w.Path] = text
	}
}

// copy follows cp, mv, ln and install.
func (r *reader) copy(name string, o options) {
	sources, dest := o.operands, o.value("-t --target-directory")
	into := dest != ""
	switch n := len(sources); {
	case name == "install" && o.has("-d --directory"):
		r.write(MakeDir, sources...)
		return
	case into:
	case n == 1 && name == "ln":
		dest, into = ".", true
	case n < 2:
		if !exact(at(sources, 0)) {
			r.opaque()
		}
		return
	default:
		sources, dest = sources[:n-1], sources[n-1]
		// With -n, ln replaces a symlink to a directory.
		whole := o.has("-T --no-target-directory") || name == "ln" && o.has("-n -h --no-dereference") && !strings.HasSuffix(dest, "/")
		into = !whole && (n > 2 || strings.Contains(sources[0], wild) || r.namesDir(dest))
		if into && n == 2 && name != "ln" && strings.HasSuffix(dest, "/") && r.isDir(sources[0]) && !r.isDir(dest) {
			r.opaque() // if dest is still missing, the directory takes its name
		}
	}
	for _, source := range sources {
		to := dest
		if o.has("--parents") {
			to += "/" + source
		} else if into {
			to += "/" + baseName(source)
		}
		switch name {
		case "ln":
			r.link(source, to, o.has("-s --symbolic") && !o.has("-r --relative"))
		case "mv":
			r.place(source, to)
			r.write(Remove, source)
		default:
			r.read(source)
			r.place(source, to)
		}
	}
}

// link lists a new link, and remembers where later writes to it will land.
func (r *reader) link(source, name string, relative bool) {
	abs := r.target(name)
	delete(r.links, abs)
	r.record(Write{Path: abs})
	if relative {
		source = below(path.Dir(abs), source)
	}
	if target := r.abs(source); abs != "" && target != "" && exact(target) {
		r.links[abs] = target
	}
}

func (r *reader) rsync(name string, o options) {
	remote := func(s string) bool {
		host, _, found := strings.Cut(s, ":")
		return found && !strings.Contains(host, "/") && !isAbs(s)
	}
	n := len(o.operands)
	if n < 2 {
		return
	}
	dest := o.operands[n-1]
	dry := name == "rsync" && o.has("-n --dry-run --list-only")
	for _, source := range o.operands[:n-1] {
		local := source
		if remote(source) {
			_, source, _ = strings.Cut(source, ":")
			source, local = markWild(source), ""
		}
		r.read(local)
		if dry {
			continue
		}
		if o.has("--remove-source-files") {
			r.write(Remove, local)
		}
		to := dest
		switch {
		case remote(dest):
			continue
		case o.has("--files-from"):
			to = hole
		case name == "rsync" && o.has("-R --relative"):
			to += "/" + source
		case name == "rsync" && strings.HasSuffix(source, "/"):
		case n > 2 || r.namesDir(dest) || name == "rsync" && r.isDir(local):
			to += "/" + baseName(source)
		}
		r.place(local, to)
		if slices.ContainsFunc(o.flags, func(f flag) bool { return strings.HasPrefix(f.name, "--del") }) &&
			(to == dest || r.isDir(local)) {
			r.write(Rework, to)
		}
	}
}

// chmod also follows chown and chgrp. A mode such as -x looks like a flag.
func (r *reader) chmod(args []string) {
	kind, mode := Change, false
	var files []string
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, "--reference"):
			mode = true
		case strings.HasPrefix(arg, "--") || len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "RfvchHLP") == "":
			if arg == "--recursive" || strings.Contains(arg, "R") {
				kind = Rework
			}
		case mode:
			files = append(files, arg)
		default:
			mode = true
		}
	}
	r.write(kind, files...)
}

func (r *reader) dd(args []string, stdin string) {
	out := ""
	for _, arg := range args {
		switch key, value, _ := strings.Cut(arg, "="); key {
		case "of":
			out = r.expandUser(value)
		case "if":
			r.read(value)
			stdin = hole
		case "status":
		default:
			stdin = hole
			if !known(key) {
				r.opaque()
			}
		}
	}
	r.fill(r.target(out), stdin, false)
}

// urlName returns the file name at the end of a URL.
func urlName(url string) string {
	url, _, _ = strings.Cut(tame(url), "#")
	if _, rest, found := strings.Cut(url, "://"); found {
		url = rest
	}
	if !strings.Contains(url, "/") || strings.HasSuffix(url, "/") || strings.ContainsAny(url, "{[") {
		return hole
	}
	return path.Base(url)
}

func (r *reader) curl(o options) {
	dir := o.value("--output-dir")
	for _, file := range o.values("-o --output") {
		if strings.Contains(file, "#") {
			file = hole
		}
		if file != "-" {
			r.write(Change, below(dir, file))
		}
	}
	if o.has("-O --remote-name --remote-name-all") && !o.has("-J") {
		for _, url := range append(o.values("--url"), o.operands...) {
			url, _, _ = strings.Cut(url, "?")
			r.write(Change, below(dir, urlName(url)))
		}
	}
	for _, data := range o.values("-d --data --data-binary --json") {
		if file, ok := strings.CutPrefix(data, "@"); ok {
			r.read(file)
		}
	}
}

func (r *reader) wget(o options) {
	if file := o.value("-O --output-document"); file != "" {
		if file != "-" {
			r.write(Change, file)
		}
	} else if !o.has("--spider -r -m -x --recursive --mirror --content-disposition") {
		for _, url := range o.operands {
			r.write(Change, below(o.value("-P --directory-prefix"), urlName(url)))
		}
	}
}

func (r *reader) tar(args []string, p *program) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && len(args[0]) < block {
		// In the old style, the values follow all the letters.
		var spelt []string
		rest := args[1:]
		for _, c := range args[0] {
			spelt = append(spelt, "-"+string(c))
			if has(p.valued, "-"+string(c)) {
				spelt, rest = append(spelt, at(rest, 0)), from(rest, 1)
			}
		}
		args = slices.Concat(spelt, rest)
	}
	o := parseOptions(args, p)
	archive, dir := o.value("-f --file"), o.value("-C --directory")
	if o.has("-c -r -u -A --create --append --update --delete") {
		if archive != "-" {
			r.write(Change, archive)
		}
		for _, file := range o.operands {
			if o.has("--remove-files") {
				r.write(Remove, below(dir, file))
			} else {
				r.read(below(dir, file))
			}
		}
		return
	}
	r.read(archive)
	if o.has("-x --extract --get") && !o.has("-O --to-stdout") {
		r.extract(dir, o.operands, o.has("--strip-components --transform"))
	}
}

// extract lists the named members of an archive. Without names it is opaque.
func (r *reader) extract(dir string, members []string, renamed bool) {
	if len(members) == 0 || renamed {
		r.opaque()
		return
	}
	for _, member := range members {
		r.write(Place, below(dir, markWild(member)))
	}
}

func (r *reader) zip(name string, o options) {
	archive, files := at(o.operands, 0), from(o.operands, 1)
	if name == "unzip" {
		r.read(archive)
		if !o.has("-l -t -p -c -v -Z -z") {
			r.extract(o.value("-d"), files, o.has("-j -x"))
		}
		return
	}
	if archive != "-" && archive != "" {
		if path.Ext(archive) == "" {
			archive += ".zip"
		}
		r.write(Change, archive)
	}
	if o.has("-m --move") {
		r.write(Remove, files...)
	} else if !o.has("-d") {
		r.read(files...)
	}
}

// compress follows gzip and its kin, which swap a file for its other form.
func (r *reader) compress(o options) {
	suffix := ".gz"
	switch {
	case o.has("-S --suffix"):
		suffix = o.value("-S --suffix")
	case strings.Contains(r.program, "zip2"):
		suffix = ".bz2"
	case strings.Contains(r.program, "xz"):
		suffix = ".xz"
	case strings.Contains(r.program, "zstd"):
		suffix = ".zst"
	}
	for _, file := range o.operands {
		other := file + suffix
		if strings.Contains(r.program, "un") || o.has("-d --decompress") {
			other = strings.TrimSuffix(file, suffix)
			if stem, ok := strings.CutSuffix(file, ".tgz"); ok {
				other = stem + ".tar"
			}
		}
		switch {
		case file == "-":
			continue
		case o.has("-r --recursive"):
			r.write(Rework, file)
			continue
		case o.has("-k --keep") || suffix == ".zst" && !o.has("--rm"):
			r.read(file)
		default:
			r.write(Remove, file)
		}
		if !o.has("-o") {
			r.write(Change, other)
		}
	}
}
