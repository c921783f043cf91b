package shell

import (
	"slices"
	"strings"
)

func (r *reader) find(args []string) {
	for len(args) > 0 && has("-H -L -P -E -x -s", args[0]) {
		args = args[1:]
	}
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !has("( !", args[0]) {
		r.read(args[0])
		args = args[1:]
	}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-delete":
			r.opaque()
		case has("-fprint -fprint0 -fprintf -fls", arg):
			i++
			r.program = "find"
			r.write(Change, at(args, i))
		case has("-exec -execdir -ok -okdir", arg):
			start := i + 1
			for i < len(args) && args[i] != ";" && (args[i] != "+" || args[i-1] != "{}") {
				i++
			}
			saved := r.state
			if strings.HasSuffix(arg, "dir") {
				r.dir = ""
			}
			r.run(withHoles(args[start:i], "{}"), hole)
			r.state = saved
		case has("-name -iname -path -ipath -regex -iregex -printf -newer -wholename", arg):
			i++
		}
	}
}

func (r *reader) fd(args []string) {
	if i := slices.IndexFunc(args, func(s string) bool { return has("-x -X --exec --exec-batch", s) }); i >= 0 {
		words := withHoles(args[i+1:], "{}", "{/}", "{//}", "{.}", "{/.}")
		if slices.Equal(words, args[i+1:]) {
			words = append(words, hole, hole)
		}
		r.run(words, hole)
		args = args[:i]
	}
	o := parseOptions(args, &program{valued: "-e --extension -t --type -d --max-depth -E --exclude -S --size -c --color -j"})
	r.read(from(o.operands, 1)...)
}
