package lexical

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// In each sample the words CODE, NOTE and TEXT stand in code, a comment and a string. A ´ is a backtick.
var samples = map[string][]string{
	"go": {`CODE("TEXT \" // TEXT", '"', CODE) // it's NOTE`, "´TEXT\\´ + CODE /* NOTE /* \n NOTE */ CODE"},
	"ts": {
		"´TEXT ${CODE({a: ´TEXT ${CODE}´}, '}TEXT')} TEXT\n// TEXT´; CODE", `x = /TEXT['"/]\//g; CODE; y = a / CODE / 2 // NOTE`,
		`n++ / CODE / 2; n! / CODE / 2; return /TEXT'/.test(CODE)`, "const n = <number>CODE; 'TEXT\nCODE",
	},
	"tsx": {
		"f(<p a='TEXT' b={CODE > 1} /* NOTE */>don't TEXT // TEXT {/* NOTE */}<br/>{CODE && <>it's</>}</p>, CODE) // NOTE",
		"const f = <T,>(x: T) => CODE; let g: <T>(x: T) => T = CODE; a < CODE; a <<CODE; x = <List<T> a='TEXT' />; CODE",
	},
	"cpp":    {`R"x(TEXT )" TEXT)x"; CODE; 1'000'000; CODE; '"'; CODE // NOTE`},
	"cs":     {`@"TEXT\"; CODE; @"a""TEXT\"; CODE; $"TEXT {{TEXT}} {CODE:0.#} TEXT"; """TEXT " TEXT"""; CODE; ""; CODE`},
	"java":   {"\"\"\"\nTEXT \" // TEXT\n\"\"\"; CODE"},
	"kt":     {`/* /* NOTE */ NOTE */ CODE """TEXT\""" CODE "TEXT ${CODE("TEXT")}" """"TEXT"""" CODE`},
	"scala":  {`s"TEXT ${CODE}" + "${TEXT}" + 'sym + CODE`},
	"swift":  {`#"TEXT " \"# CODE "TEXT \(CODE("TEXT")) TEXT" /* /* */ NOTE */ #if CODE`},
	"dart":   {`r'TEXT\' CODE '''TEXT ' ${CODE}''' CODE`},
	"php":    {"<p>it's</p><?php CODE('TEXT'); # NOTE\n#[CODE]\n$a = <<<END\nit's TEXT\nEND;\nCODE // NOTE ?> it's <?= CODE ?>"},
	"rs":     {`fn f<'a>(x: &'a CODE) { r#"TEXT " \"#; CODE; '"'; r"TEXT\"; CODE; '\''; /* /* */ NOTE */ r#type; CODE }`},
	"py":     {"'''TEXT ' \n# TEXT''' + CODE # it's NOTE\nf'TEXT {{TEXT}} {CODE[1:2]:#x} {CODE(\"TEXT\")}' + r'\\'TEXT' + '{TEXT}' // CODE"},
	"rb":     {"f(<<~A, CODE) # NOTE\n it's TEXT #{CODE}\n A\nCODE %w(TEXT (a) TEXT) + a % CODE\n=begin\nNOTE\n=end\nx =~ /TEXT'/; $'; CODE; a <<CODE\n\"#{CODE} # TEXT\""},
	"ex":     {"~r/TEXT\"/ CODE ?\" CODE ~S(#{TEXT}) \"\"\"\nTEXT \" #{CODE}\n\"\"\" # NOTE"},
	"sh":     {"# it's NOTE\nCODE ${#a} $# a#CODE \\' CODE 'TEXT\\' \"TEXT $(CODE \"TEXT\") # TEXT\" $'\\'TEXT'\ncat <<-'E' | CODE\nit's $(TEXT)\n\tE\nCODE $((1 << n)) <<< CODE\nCODE"},
	"sql":    {"CODE 'it''s TEXT\\' CODE -- it's NOTE\n$f$ TEXT ' $f$ CODE $1 CODE"},
	"css":    {"a { b: url(//TEXT/*) CODE; c: 'TEXT' } // CODE /* NOTE */"},
	"scss":   {"a { b: url(http://TEXT) CODE } // it's NOTE"},
	"html":   {"<p a='TEXT >'>it's CODE<!-- NOTE --></p><script>CODE('TEXT') // NOTE</script>CODE<style>/* NOTE */</style>"},
	"vue":    {`<a @click="CODE('TEXT')" b="TEXT">it's {{ CODE('TEXT') }}</a>`},
	"svelte": {`{#if CODE}<a on:click={() => CODE('TEXT')}>it's</a>{/if}<b>CODE</b>`},
	"json":   {`{"TEXT": "// TEXT", CODE} // NOTE`},
	"yaml":   {"a: it's CODE#CODE # NOTE\nb: 'it''s # TEXT'\nc:\n  - d: | # NOTE\n      # TEXT\n\n      it's TEXT\n    e: CODE > 1"},
	"toml":   {"a = 'TEXT\\' # NOTE\nCODE = \"\"\"\n# TEXT\"\"\""},
	"ini":    {"; it's NOTE\na = it's CODE;CODE\nb = \"TEXT\""},
}

func TestEachLanguagesHardCases(t *testing.T) {
	want := map[string]Kind{"CODE": Code, "NOTE": Comment, "TEXT": String}
	words := regexp.MustCompile("CODE|NOTE|TEXT")
	for lang, texts := range samples {
		for _, text := range texts {
			text = strings.ReplaceAll(text, "´", "`")
			kinds := Scan(lang, text)
			for _, at := range words.FindAllStringIndex(text, -1) {
				if kinds[at[0]] != want[text[at[0]:at[1]]] {
					t.Errorf("%s: got kind %d at the end of %q", lang, kinds[at[0]], text[:at[1]])
				}
			}
		}
	}
}

func TestAScriptIsKnownByItsFirstLine(t *testing.T) {
	for text, want := range map[string]string{"#!/usr/bin/env -S python3.12 -u\n": "python", "#!/bin/sh": "sh", "#!/usr/bin/perl": "", "sh": ""} {
		if got := Language("bin/run", text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// Chroma's full lexers read this repository's own files, or those under LEXICAL_CORPUS.
// They need not agree wholly: chroma misreads a template inside a template, for one.
func TestScanAgreesWithChroma(t *testing.T) {
	const filesEach, leastShare = 25, 0.98
	list := exec.Command("git", "ls-files", "-z")
	if list.Dir = os.Getenv("LEXICAL_CORPUS"); list.Dir == "" {
		list.Dir = "../.."
	}
	names, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	files, same, all := map[string]int{}, map[string]int{}, map[string]int{}
	for name := range strings.SplitSeq(string(names), "\x00") {
		lang := Language(name, "")
		if lang == "" || files[lang] == filesEach {
			continue
		}
		lexer := lexers.Get(lang)
		data, err := os.ReadFile(filepath.Join(list.Dir, name))
		if err != nil || lexer == nil || len(data) > 12<<10 {
			continue
		}
		files[lang]++
		text := strings.ReplaceAll(string(data), "\r", "")
		tokens, err := chroma.Tokenise(lexer, nil, text)
		if err != nil {
			t.Fatal(err)
		}
		kinds, at, logged := Scan(lang, text), 0, false
		for _, token := range tokens {
			want, compared := chromaKind(lang, token.Type)
			for end := min(at+len(token.Value), len(text)); at < end; at++ {
				if !compared || !isWord(text[at]) {
					continue
				}
				if all[lang]++; kinds[at] == want {
					same[lang]++
				} else if !logged {
					logged = true
					t.Logf("%s: kind %d in the %s %.40q", name, kinds[at], token.Type, token.Value)
				}
			}
		}
	}
	if len(all) < 4 {
		t.Errorf("only these were compared: %v", files)
	}
	for lang, n := range all {
		if t.Logf("%s: %d of %d letters in %d files", lang, same[lang], n, files[lang]); float64(same[lang]) < leastShare*float64(n) {
			t.Errorf("%s differs too much", lang)
		}
	}
}

func chromaKind(lang string, token chroma.TokenType) (kind Kind, compared bool) {
	isOneOf := func(names string) bool { return slices.Contains(strings.Fields(names), lang) }
	switch {
	case token.InSubCategory(chroma.CommentPreproc), token == chroma.LiteralStringAffix, token == chroma.LiteralStringInterpol, token == chroma.LiteralStringSymbol:
		return Code, false
	case token.InCategory(chroma.Comment), lang == "php" && token == chroma.LiteralStringDoc:
		return Comment, true
	case isOneOf("json jsonc yaml yml toml ini") && (token.InCategory(chroma.Literal) || token == chroma.NameTag), // to chroma, a key is no string and a bare value is one
		isOneOf("sh bash zsh") && (token == chroma.NameVariable || token == chroma.Punctuation), // a variable within a string
		isOneOf("jsx tsx") && token == chroma.NameOther:                                         // chroma reads the text between tags as names
		return Code, false
	case token.InSubCategory(chroma.LiteralString):
		return String, true
	}
	return Code, true
}

// Any text is scanned to its end, and one with no mark at all is code.
func FuzzScan(f *testing.F) {
	for _, texts := range samples {
		for _, text := range texts {
			f.Add(strings.ReplaceAll(text, "´", "`"))
		}
	}
	f.Add(strings.Repeat("`${<a b={", 2000))
	f.Fuzz(func(t *testing.T, text string) {
		for lang := range samples {
			for i, kind := range Scan(lang, text) {
				if kind != Code && !strings.ContainsAny(text[:i+1], "\"'`/#<=%~-$(;|>@") {
					t.Fatalf("%s: nothing opens the kind %d at %d", lang, kind, i)
				}
			}
		}
	})
}
