package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// state is what a subshell takes a copy of. Nothing in it is changed in place.
type state struct {
	dir, oldDir string   // empty if unknown
	stack       []string // of pushd
	params      []string // $1 and on
	pipefail    bool
	vars        *binding // newest first
}

type binding struct {
	name     string
	values   []string // more than one for an array
	exported bool
	// A barrier starts a child shell, which sees only exported variables.
	barrier bool
	next    *binding
}

func (r *reader) bind(b binding) {
	b.next = r.vars
	r.vars = &b
}

func (r *reader) set(name string, values ...string) {
	r.bind(binding{name: name, values: values, exported: r.lookUp(r.vars, name).exported})
}

// lookUp finds a variable. One that the command did not set is unknown.
func (r *reader) lookUp(b *binding, name string) binding {
	child := false
	for n := 1; b != nil && (n%32 != 0 || r.spend(1)); b, n = b.next, n+1 {
		child = child || b.barrier
		if b.name == name {
			if child && !b.exported {
				break
			}
			return *b
		}
	}
	return binding{name: name, values: []string{hole}}
}

// merge keeps only what the current state and other agree on. Both grew from base.
func (r *reader) merge(base, other state) {
	if r.dir != other.dir {
		r.dir = ""
	}
	if r.oldDir != other.oldDir {
		r.oldDir = ""
	}
	if !slices.Equal(r.stack, other.stack) {
		r.stack = []string{""}
	}
	if !slices.Equal(r.params, other.params) {
		r.params = []string{hole}
	}
	r.pipefail = r.pipefail && other.pipefail
	mine := r.vars
	for _, b := range []*binding{mine, other.vars} {
		for ; b != nil && b != base.vars && r.spend(1); b = b.next {
			if !slices.Equal(r.lookUp(mine, b.name).values, r.lookUp(other.vars, b.name).values) {
				r.set(b.name, hole)
			}
		}
	}
}

// chdir moves the way cd does: ".." drops a name, even that of a symlink.
func (r *reader) chdir(to string) {
	dir := r.abs(to)
	if dir == "" || strings.Contains(dir, wild) {
		dir = ""
	} else {
		dir = path.Clean(dir)
	}
	r.oldDir, r.dir = r.dir, dir
}

func (r *reader) changeDir(name string, args []string) {
	o := parseOptions(args, &program{})
	to := at(o.operands, 0)
	switch {
	case name != "cd" && (len(o.flags) > 0 || strings.HasPrefix(to, "+")):
		r.dir, r.stack = "", []string{""}
	case name == "popd":
		if n := len(r.stack); n > 0 {
			r.oldDir, r.dir, r.stack = r.dir, r.stack[n-1], r.stack[:n-1]
		}
	case name == "pushd" && to == "":
		if n := len(r.stack); n > 0 {
			r.dir, r.stack = r.stack[n-1], append(slices.Clone(r.stack[:n-1]), r.dir)
		}
	case len(o.operands) == 0:
		r.chdir(at(r.lookUp(r.vars, "HOME").values, 0))
	case to == "-":
		r.dir, r.oldDir = r.oldDir, r.dir
	case to != "":
		if name == "pushd" && r.spend(len(r.stack)) {
			r.stack = append(slices.Clone(r.stack), r.dir)
		}
		r.chdir(to)
	}
}

func orHole(s string) string {
	if s == "" {
		return hole
	}
	return s
}

func (r *reader) assign(a *syntax.Assign, export bool) {
	b := r.lookUp(r.vars, a.Name.Value)
	b.exported = b.exported || export
	switch {
	case a.Index != nil:
		r.followNested(a)
		b.values = []string{hole}
	case a.Array != nil:
		var values []string
		if a.Append && r.spend(len(b.values)) {
			values = slices.Clone(b.values)
		}
		for _, e := range a.Array.Elems {
			if e.Index != nil {
				values = append(values, hole)
			}
			values = append(values, r.fields(e.Value)...)
		}
		b.values = values
	case a.Append:
		var s strings.Builder
		r.add(&s, at(b.values, 0))
		r.add(&s, r.text(a.Value))
		b.values = []string{s.String()}
	case !a.Naked:
		b.values = []string{r.text(a.Value)}
	}
	r.bind(b)
}

func (r *reader) declare(c *syntax.DeclClause) {
	flags := ""
	for _, a := range c.Args {
		if a.Name != nil {
			r.assign(a, c.Variant.Value == "export" || strings.Contains(flags, "x"))
			if strings.ContainsAny(flags, "nilu") { // these change what the value means
				r.set(a.Name.Value, hole)
			}
		} else if word := r.text(a.Value); strings.HasPrefix(word, "-") {
			flags = word
		} else if name, value, ok := strings.Cut(word, "="); ok {
			r.set(name, value)
		}
	}
}
