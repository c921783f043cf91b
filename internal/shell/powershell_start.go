package shell

import (
	"encoding/base64"
	"path"
	"strings"
	"unicode/utf16"
)

// windowsProgram spells a program as the table does, if it knows it in another case or with another suffix.
func windowsProgram(word string) string {
	dir, name := path.Split(strings.ReplaceAll(word, `\`, "/"))
	suffix := strings.ToLower(path.Ext(name))
	if has(".exe .com .cmd", suffix) {
		name = name[:len(name)-len(suffix)]
	} else if has(".ps1 .bat", suffix) && has("stet npm npx pnpm yarn gradlew mvnw", strings.ToLower(name[:len(name)-len(suffix)])) {
		name = name[:len(name)-len(suffix)] // their own launchers
	}
	lower := strings.ToLower(name)
	if p, _ := rowFor(lower, nil); p != nil || hasSubcommands(lower) {
		name = lower
	}
	return dir + name
}

// splitCommandLine splits text into arguments as a program on Windows does.
func splitCommandLine(text string) (words []string) {
	var word []byte
	quoted, started := false, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], `\"`):
			word = append(word, '"')
			started = true
			i++
		case c == '"':
			quoted, started = !quoted, true
		case quoted || c != ' ' && c != '\t' && c != '\r':
			word = append(word, c)
			started = true
		case started:
			words = append(words, string(word))
			word = nil
			started = false
		}
	}
	if started {
		words = append(words, string(word))
	}
	return words
}

// startPowerShell follows pwsh and powershell. The second takes a command where the first takes a file.
func (r *reader) startPowerShell(takesFile bool, args []string, stdin string) string {
	defer r.restore(r.state)
	defer r.inChild()()
	r.bind(binding{barrier: true})
	r.stack = nil
	r.set(psStartDir, r.dir)
	script := stdin
	for len(args) > 0 {
		flag := strings.ToLower(strings.TrimLeft(args[0], "-/"))
		isFlag := strings.HasPrefix(args[0], "-") || strings.HasPrefix(args[0], "/") && !strings.ContainsAny(flag, "/.")
		is := func(name string, shortest int) bool { return len(flag) >= shortest && strings.HasPrefix(name, flag) }
		switch {
		case args[0] == "-":
			args = nil
		case !isFlag && takesFile:
			return r.powerShellFile(args)
		case !isFlag:
			script, args = strings.Join(args, " "), nil
		case is("file", 1) && at(args, 1) != "-":
			return r.powerShellFile(args[1:])
		case is("command", 1):
			takesFile, args = false, args[1:]
		case has("cwa commandwithargs", flag):
			script, args = at(args, 1), nil
		case is("encodedcommand", 1) || flag == "ec":
			script, args = decodeCommand(at(args, 1)), nil
		case is("workingdirectory", 2) || flag == "wd":
			r.chdir(orHole(at(r.psPaths([]string{at(args, 1)}, false), 0)))
			args = from(args, 2)
		case is("version", 1) && len(args) == 1:
			return hole
		case is("executionpolicy", 2), is("windowstyle", 1), is("outputformat", 1), is("inputformat", 3), is("version", 1),
			is("configurationname", 6), is("settingsfile", 8), has("ep of if", flag):
			args = from(args, 2)
		default:
			args = args[1:]
		}
	}
	return r.joined(r.powerShell(unmarkWild(script)), "\n")
}

// powerShellFile follows a script that is held in a file, if the command itself wrote it.
func (r *reader) powerShellFile(args []string) string {
	file := strings.ReplaceAll(at(args, 0), `\`, "/")
	name, _ := programName(file)
	r.out.Wrappers = append(r.out.Wrappers, r.callOf(name, from(args, 1)))
	defer r.step(name, from(args, 1), false)()
	r.read(file)
	r.opaque()
	r.powerShell(r.content(file, hole))
	return hole
}

// decodeCommand reads the value of -EncodedCommand, which is UTF-16 in base 64.
func decodeCommand(encoded string) string {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return hole
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = uint16(data[2*i]) | uint16(data[2*i+1])<<8
	}
	return string(utf16.Decode(units))
}
