package shell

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
	{"ruby", "require", "require"},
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
	rubyModules = "base64 csv date digest fileutils json open3 pathname pp securerandom set time uri yaml"
	nodeModules = "assert buffer child_process crypto events fs os path process querystring readline stream url util zlib js-yaml yaml"
)

// pathWriters are methods that write a file, whatever they are called on.
const pathWriters = "write_text write_bytes open rename unlink touch mkdir rmdir symlink_to extractall writeFileSync appendFileSync " +
	"to_csv to_parquet to_excel savefig"
