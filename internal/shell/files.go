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
	if source == "/dev/null" {
		w.Text = &Text{}
	}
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
			r.write(Rewrite, to)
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
				kind = Rewrite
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
	r.writeText(r.target(out), stdin, false)
}
