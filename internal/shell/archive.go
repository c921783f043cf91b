package shell

import (
	"path"
	"slices"
	"strings"
)

func (r *reader) tar(args []string, p *program) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && len(args[0]) < blockSize {
		// In the old style, the values follow all the letters.
		var spelt []string
		rest := args[1:]
		for _, c := range args[0] {
			spelt = append(spelt, "-"+string(c))
			if has(p.valued, "-"+string(c)) {
				spelt = append(spelt, at(rest, 0))
				rest = from(rest, 1)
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
			r.write(Rewrite, file)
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
