package shell

import (
	"path"
	"strings"
)

// An action is what some functions of one language do.
type action struct {
	lang  string
	verb  string // see script.call
	names string // with dots for "::"; in Node, "fs.x" also covers xSync and fs.promises.x
}

var actions = []action{
	{"python", "open", "open io.open codecs.open gzip.open bz2.open lzma.open tarfile.open zipfile.ZipFile"},
	{"python", "read", "os.listdir os.scandir os.walk pandas.read_csv pandas.read_json"},
	{"python", "change", "os.truncate os.chmod os.chown os.utime"},
	{"python", "remove", "os.remove os.unlink os.rmdir os.removedirs shutil.rmtree"},
	{"python", "mkdir", "os.mkdir os.makedirs"},
	{"python", "rename", "os.rename os.replace os.renames"},
	{"python", "mv", "shutil.move"},
	{"python", "cp", "shutil.copy shutil.copy2"},
	{"python", "copy", "shutil.copyfile shutil.copytree"},
	{"python", "second", "os.symlink os.link urllib.request.urlretrieve"},
	{"python", "spawn", "os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen subprocess.getoutput subprocess.getstatusoutput"},
	{"python", "path", "Path pathlib.Path pathlib.PurePath pathlib.PosixPath pathlib.Path.cwd os.getcwd"},
	{"python", "join", "os.path.join os.path.abspath os.path.realpath os.path.normpath os.fspath str"},
	{"python", "dirname", "os.path.dirname"},
	{"python", "home", "pathlib.Path.home os.path.expanduser"},
	{"python", "chdir", "os.chdir"},
	{"python", "fileinput", "fileinput.input fileinput.FileInput"},
	{"python", "require", "__import__"},
	{"python", "opaque", "exec eval getattr os.open os.execv os.execvp os.execl os.execlp os.spawnl os.spawnv shutil.make_archive shutil.unpack_archive"},
	{"node", "open", "fs.open"},
	{"node", "read", "fs.readFile fs.readdir fs.createReadStream Deno.readTextFile Bun.file"},
	{"node", "change", "fs.writeFile fs.appendFile fs.createWriteStream fs.truncate fs.chmod fs.utimes Deno.writeTextFile Deno.writeFile Bun.write"},
	{"node", "remove", "fs.rm fs.unlink fs.rmdir Deno.remove"},
	{"node", "mkdir", "fs.mkdir Deno.mkdir"},
	{"node", "rename", "fs.rename Deno.rename"},
	{"node", "copy", "fs.copyFile fs.cp Deno.copyFile"},
	{"node", "second", "fs.symlink fs.link"},
	{"node", "spawn", "child_process.exec child_process.execFile child_process.spawn Bun.spawn"},
	{"node", "concat", "path.join"},
	{"node", "join", "path.resolve path.normalize process.cwd String"},
	{"node", "dirname", "path.dirname"},
	{"node", "home", "os.homedir"},
	{"node", "chdir", "process.chdir"},
	{"node", "require", "require import"},
	{"node", "opaque", "eval Function child_process.fork fs.mkdtemp Deno.Command"},
	{"ruby", "open", "open File.open File.new CSV.open"},
	{"ruby", "read", "File.read File.binread File.readlines File.foreach IO.read IO.readlines YAML.load_file JSON.load_file CSV.read"},
	{"ruby", "change", "File.write File.binwrite File.truncate IO.write IO.binwrite FileUtils.touch"},
	{"ruby", "remove", "File.delete File.unlink Dir.rmdir Dir.delete FileUtils.rm FileUtils.rm_f FileUtils.rm_r FileUtils.rm_rf FileUtils.remove FileUtils.rmdir FileUtils.remove_dir"},
	{"ruby", "mkdir", "Dir.mkdir FileUtils.mkdir FileUtils.mkdir_p"},
	{"ruby", "rename", "File.rename"},
	{"ruby", "mv", "FileUtils.mv FileUtils.move"},
	{"ruby", "cp", "FileUtils.cp FileUtils.cp_r FileUtils.copy FileUtils.copy_file"},
	{"ruby", "second", "File.symlink File.link File.chmod FileUtils.ln_s FileUtils.ln_sf FileUtils.chmod"},
	{"ruby", "spawn", "system exec spawn IO.popen Open3.capture2 Open3.capture3"},
	{"ruby", "path", "Pathname Pathname.new"},
	{"ruby", "concat", "File.join"},
	{"ruby", "chdir", "Dir.chdir FileUtils.cd"},
	{"ruby", "opaque", "eval load require_relative"},
	{"perl", "perlopen", "open"},
	{"perl", "change", "truncate write_file"},
	{"perl", "remove", "unlink rmdir rmtree remove_tree"},
	{"perl", "mkdir", "mkdir make_path mkpath"},
	{"perl", "rename", "rename"},
	{"perl", "mv", "move File.Copy.move"},
	{"perl", "cp", "copy File.Copy.copy"},
	{"perl", "second", "symlink link chmod"},
	{"perl", "spawn", "system exec"},
	{"perl", "chdir", "chdir"},
	{"perl", "opaque", "eval require sysopen"},
	{"php", "open", "fopen"},
	{"php", "read", "file_get_contents file readfile"},
	{"php", "change", "file_put_contents touch chmod"},
	{"php", "remove", "unlink rmdir"},
	{"php", "mkdir", "mkdir"},
	{"php", "rename", "rename"},
	{"php", "copy", "copy"},
	{"php", "second", "symlink link"},
	{"php", "spawn", "system exec shell_exec passthru popen proc_open"},
	{"php", "chdir", "chdir"},
	{"php", "opaque", "eval include require include_once require_once"},
}

// Importing any other module runs code that may write anything.
const (
	pythonModules = "__future__ argparse ast base64 binascii bisect bz2 calendar codecs collections configparser contextlib copy csv " +
		"dataclasses datetime decimal difflib enum fileinput fnmatch fractions functools glob gzip hashlib heapq hmac html io " +
		"ipaddress itertools json keyword locale lzma math operator os pathlib pickle platform pprint random re secrets shlex shutil " +
		"socket stat statistics string struct subprocess sys sysconfig tarfile textwrap time tokenize toml tomli tomllib traceback typing " +
		"unicodedata urllib uuid xml yaml zipfile zlib"
	nodeModules = "assert buffer child_process crypto events fs os path process querystring readline stream url util zlib js-yaml yaml"
)

// pathWriters are methods that write a file, whatever they are called on.
const pathWriters = "write_text write_bytes unlink touch mkdir rmdir symlink_to extractall writeFileSync appendFileSync " +
	"to_csv to_parquet to_excel savefig"

func (s *script) action(name string) *action {
	if s.lang == "node" {
		name = strings.TrimSuffix(strings.Replace(name, ".promises.", ".", 1), "Sync")
	}
	for i := range actions {
		if a := &actions[i]; a.lang == s.lang && has(a.names, name) {
			return a
		}
	}
	return nil
}

func (s *script) require(module string) value {
	name := strings.TrimSuffix(strings.TrimPrefix(module, "node:"), "/promises")
	top, _, _ := strings.Cut(name, ".")
	switch {
	case s.lang == "node" && strings.HasSuffix(name, ".json"):
		s.input(name)
	case name == "fs-extra":
		name = "fs"
		s.opaque()
	case s.lang == "node" && !has(nodeModules, name), s.lang == "python" && !has(pythonModules, top):
		s.opaque()
	}
	return value{kind: nameValue, text: name}
}

func (s *script) input(name string) { s.inputs = append(s.inputs, s.abs(name)) }

// argument returns the argument at a position, or with one of the labels.
func argument(args []value, position int, labels string) value {
	for i, arg := range args {
		if has(labels, arg.label) || arg.label == "" && i == position {
			return arg
		}
	}
	return value{}
}

// strs returns a string, or those of a list.
func (v value) strs() []string {
	if v.kind != listValue {
		return []string{v.str()}
	}
	var out []string
	for _, item := range v.items {
		out = append(out, item.str())
	}
	return out
}

func (s *script) call(f value, args []value) value {
	if f.kind != nameValue || !s.spend(4+len(args)) {
		return value{}
	}
	if _, defined := s.bodies[f.text]; defined {
		s.invoke(f.text, args)
		return value{}
	}
	a := s.action(f.text)
	if a == nil {
		if strings.HasPrefix(f.text, "FileUtils.") {
			s.opaque()
		}
		return value{}
	}
	subject := argument(args, 0, "file path name src filename files")
	first, second := subject.str(), argument(args, 1, "dst").str()
	if !s.spend(len(subject.items)) {
		return value{}
	}
	switch a.verb {
	case "open":
		s.open(first, args, 1)
	case "perlopen":
		s.perlOpen(args)
	case "read":
		s.input(first)
	case "change":
		s.write(Change, subject.strs()...)
	case "remove":
		s.write(Remove, subject.strs()...)
		if s.lang == "perl" || s.lang == "ruby" {
			for _, arg := range args[min(1, len(args)):] {
				if arg.label == "" {
					s.write(Remove, arg.strs()...)
				}
			}
		}
	case "mkdir":
		s.write(MakeDir, subject.strs()...)
	case "rename":
		s.place(first, second)
		s.write(Remove, first)
	case "copy":
		s.input(first)
		s.place(first, second)
	case "mv", "cp":
		s.copy(a.verb, options{operands: append(subject.strs(), second)})
	case "second":
		s.write(Change, second)
	case "spawn":
		s.spawn(args)
	case "path", "join", "concat":
		return joined(a.verb, "", args)
	case "dirname":
		if exact(first) {
			return text(stringValue, path.Dir(first))
		}
	case "home":
		if len(args) == 0 {
			return text(pathValue, s.tilde(""))
		}
		return text(stringValue, s.expandUser(first))
	case "chdir":
		s.chdir(first)
	case "fileinput":
		if argument(args, 1, "inplace").text == "True" {
			s.write(Change, subject.strs()...)
		} else {
			s.input(first)
		}
	case "require":
		return s.require(first)
	default:
		s.opaque()
	}
	return value{}
}

func (s *script) expandUser(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return s.tilde("") + "/" + rest
	}
	return name
}

func joined(verb, start string, args []value) value {
	for _, arg := range args {
		if verb == "concat" && start != "" {
			start += "/" + arg.str()
		} else {
			start = below(start, arg.str())
		}
		if len(start) > maxPath {
			return value{}
		}
	}
	if start == "" {
		start = "."
	}
	if verb == "path" {
		return text(pathValue, start)
	}
	return text(stringValue, start)
}

// open follows a call whose mode, if it has one, is at the given position.
func (s *script) open(name string, args []value, position int) {
	mode := argument(args, position, "mode")
	given := position < len(args) && args[position].label == "" || mode.label != ""
	letters, _, _ := strings.Cut(mode.str(), ":")
	switch {
	case given && !known(letters):
		s.opaque()
	case given && strings.ContainsAny(letters, "wax+c"):
		s.write(Change, name)
	default:
		s.input(name)
	}
}

func (s *script) perlOpen(args []value) {
	mode := strings.TrimSpace(argument(args, 1, "").str())
	name := strings.TrimLeft(mode, "+<> ")
	if len(args) > 2 {
		name = args[2].str()
	}
	switch {
	case strings.Contains(mode, "|") || strings.HasPrefix(mode, hole):
		s.opaque()
	case strings.Contains(mode, "&"):
	case strings.HasPrefix(mode, ">") || strings.HasPrefix(mode, "+"):
		s.write(Change, name)
	default:
		s.input(name)
	}
}

// spawn follows a command: one string for the shell, or words.
func (s *script) spawn(args []value) {
	defer s.restore(s.state)
	defer func(program string) { s.program = program }(s.program)
	var words []string
	for _, arg := range args {
		switch {
		case arg.label == "cwd":
			s.chdir(arg.str())
		case arg.kind == mapValue:
			for _, pair := range arg.items {
				if pair.items[0].text == "cwd" {
					s.chdir(pair.items[1].str())
				}
			}
		case arg.label != "" && arg.label != "args":
		case len(words) == 0 || arg.kind == listValue || s.lang == "perl" || s.lang == "ruby":
			if s.spend(len(arg.items)) {
				words = append(words, arg.strs()...)
			}
		}
	}
	if len(words) == 1 && argument(args, 0, "args").kind != listValue {
		words = []string{"sh", "-c", words[0]}
	}
	s.run(words, hole)
}

// method follows a call on a value, chiefly on a path.
func (s *script) method(v value, name string, args []value) value {
	file, first := v.str(), argument(args, 0, "target").str()
	isPath := v.kind == pathValue
	switch {
	case has("to_csv to_parquet to_excel savefig writeFileSync appendFileSync", name):
		if len(args) > 0 && args[0].label == "" {
			s.write(Change, first)
		}
	case has("write_text write_bytes touch symlink_to", name), isPath && has("write chmod", name):
		s.write(Change, file)
	case has("unlink rmdir", name), isPath && has("delete rmtree", name):
		s.write(Remove, file)
	case name == "mkdir":
		s.write(MakeDir, file)
	case has("extractall extract save", name), name == "write" && v.kind == unknownValue && looksLikeFile(first):
		s.opaque()
	case isPath && has("rename replace", name):
		s.place(file, first)
		s.write(Remove, file)
	case name == "rename", name == "replace" && len(args) == 1 && s.lang == "python" && args[0].label == "":
		s.opaque()
	case name == "open" && s.lang == "python":
		s.open(file, args, 0)
	case isPath && has("read_text read_bytes read iterdir", name):
		s.input(file)
	case isPath && has("resolve absolute expanduser as_posix", name):
		return text(pathValue, s.expandUser(file))
	case isPath && has("joinpath join", name):
		return joined("path", file, args)
	case isPath && name == "with_suffix":
		return text(pathValue, strings.TrimSuffix(file, path.Ext(file))+first)
	case isPath && name == "with_name" && exact(file):
		return text(pathValue, below(path.Dir(file), first))
	case v.kind == mapValue && name == "items":
		return value{kind: listValue, items: v.items}
	case v.kind == stringValue && name == "split" && len(args) == 0:
		list := value{kind: listValue}
		for _, word := range strings.Fields(file) {
			list.items = append(list.items, text(stringValue, word))
		}
		s.spend(len(list.items))
		return list
	}
	return value{}
}

// looksLikeFile tells tree.write("a.xml") from out.write("some text").
func looksLikeFile(s string) bool { return has(".xml .svg .html", path.Ext(s)) }
