package shell

import (
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// outputOf returns the output of the few programs whose output the text shows.
func (r *reader) outputOf(name string, args []string, o options, stdin string) string {
	first := at(o.operands, 0)
	switch name {
	case "echo":
		return echo(args)
	case "printf":
		if at(args, 0) == "-v" {
			r.set(at(args, 1), r.printf(from(args, 2)))
			return ""
		}
		return r.printf(args)
	case "cat":
		if len(o.flags) > 0 {
			return hole
		}
		if len(o.operands) == 0 {
			return stdin
		}
		var b strings.Builder
		for _, file := range o.operands {
			r.add(&b, r.content(file, stdin))
		}
		return b.String()
	case ":", "true", "false":
		return ""
	case "pwd":
		return orHole(r.dir) + "\n"
	case "which":
		return hole + "/bin/" + first + "\n"
	case "type":
		if o.has("-p -P") {
			return hole + "/bin/" + first + "\n"
		}
	case "realpath", "readlink":
		if len(o.operands) == 1 && !o.has("--relative-to --relative-base") && (name == "realpath" || o.has("-f -e -m")) {
			if abs := r.abs(first); abs != "" {
				return abs + "\n"
			}
			return hole + "/" + baseName(first) + "\n"
		}
	case "dirname":
		if len(args) == 1 && exact(first) {
			return path.Dir(strings.TrimSuffix(first, "/")) + "\n"
		}
	case "basename":
		if len(o.flags) == 0 && exact(first) {
			return strings.TrimSuffix(path.Base(first), at(o.operands, 1)) + "\n"
		}
	case "mktemp":
		dir := o.value("-p --tmpdir")
		if dir != "" || first != "" && !o.has("-t --tmpdir") {
			if !strings.HasPrefix(below(dir, first), "/tmp/") && !strings.HasPrefix(below(dir, first), tempPath) {
				r.opaque()
				return hole
			}
		}
		return tempPath + "/" + strconv.Itoa(r.work) + tempPath + "\n"
	}
	return hole
}

// root returns the top of the checkout, while the command is still inside it.
func (r *reader) root() string {
	root := filepath.ToSlash(r.env.Root)
	if root == "" || !strings.HasPrefix(r.dir+"/", root+"/") {
		return hole
	}
	return root
}

func echo(args []string) string {
	end, escapes := "\n", false
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		for _, c := range args[0][1:] {
			if c == 'n' {
				end = ""
			} else {
				escapes = c == 'e'
			}
		}
		args = args[1:]
	}
	text := strings.Join(args, " ")
	if escapes {
		text = unescape(text, true)
	}
	return text + end
}

// printf knows %s, %b, %% and %d of a plain number.
func (r *reader) printf(args []string) string {
	if at(args, 0) == "--" {
		args = args[1:]
	}
	format, args := at(args, 0), from(args, 1)
	var b strings.Builder
	for {
		left := len(args)
		for rest := format; rest != "" && r.spend(1); {
			text, verb, found := strings.Cut(rest, "%")
			r.add(&b, unescape(text, false))
			if !found {
				break
			}
			if verb == "" {
				return hole
			}
			arg := at(args, 0)
			rest = verb[1:]
			switch {
			case verb[0] == '%':
				b.WriteByte('%')
				continue
			case verb[0] == 's', verb[0] == 'd' && isNumber(arg) && (arg[0] != '0' || arg == "0"):
				r.add(&b, arg)
			case verb[0] == 'b':
				r.add(&b, unescape(arg, true))
			default:
				return hole
			}
			args = from(args, 1)
		}
		if !r.spend(1) {
			return hole
		}
		if len(args) == 0 || len(args) == left {
			return b.String()
		}
	}
}

// unescape decodes C escapes. In the style of echo, an octal one begins with 0.
func unescape(s string, echoStyle bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] != '\\' || i+1 == len(s) {
			b.WriteByte(s[i])
			continue
		}
		i++
		c := s[i]
		if n := strings.IndexByte(`abefnrtvE\'"?`, c); n >= 0 && (n < 10 || !echoStyle) {
			b.WriteByte("\a\b\x1b\f\n\r\t\v\x1b\\'\"?"[n])
			continue
		}
		start, width, base, digits := i+1, 0, 16, "0123456789abcdefABCDEF"
		switch {
		case c == 'c':
			return b.String() + hole
		case c == 'x':
			width = 2
		case c == 'u':
			width = 4
		case c == 'U':
			width = 8
		case echoStyle && c == '0':
			start, width, base, digits = i, 4, 8, "01234567"
		case !echoStyle:
			start, width, base, digits = i, 3, 8, "01234567"
		}
		end := start
		for end < min(len(s), start+width) && strings.IndexByte(digits, s[end]) >= 0 {
			end++
		}
		switch n, err := strconv.ParseInt(s[start:end], base, 32); {
		case err != nil:
			b.WriteString(s[i-1 : i+1])
			continue
		case n == 0:
			b.WriteString(hole)
		case c == 'u' || c == 'U':
			b.WriteRune(rune(n))
		default:
			b.WriteByte(byte(n))
		}
		i = end - 1
	}
	return b.String()
}
