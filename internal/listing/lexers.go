package listing

import (
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// Chroma's own lexers all load at process start, which every stet command
// would pay for. These few cover families of languages, and load on first use.
var lexers = sync.OnceValue(func() map[string]chroma.Lexer {
	var (
		slashes = rule(`//.*|/\*[\s\S]*?\*/`, chroma.Comment)
		hash    = rule(`(?<!\S)#.*`, chroma.Comment)
		double  = rule(`"(?:\\.|[^"\\\n])*"`, chroma.LiteralString)
		single  = rule(`'(?:\\.|[^'\\\n])*'`, chroma.LiteralString)
		char    = rule(`'(?:\\[^'\n]*|\\'|[^'\\\n])'`, chroma.LiteralString)
		ticks   = rule("`[^`]*`", chroma.LiteralString)
		triple  = rule(`"""[\s\S]*?"""|'''[\s\S]*?'''`, chroma.LiteralString)
		call    = rule(`[^\W\d]\w*(?=\()`, chroma.NameFunction)
		tag     = rule(`(?<!\w)<[A-Za-z][\w.:-]*|</[\w.:-]+`, chroma.Keyword)
	)
	const common = "if else for while return break continue true false "
	const cLike = common + "switch case default do const static void enum struct class new this public private protected try catch throw null "
	byName := map[string]chroma.Lexer{}
	for names, rules := range map[string][]chroma.Rule{
		"go golang": {slashes, double, char, ticks,
			words(common + "case chan const default defer fallthrough func go goto import interface map nil package range select struct switch type var"), call},
		"js mjs cjs jsx javascript ts mts tsx typescript": {slashes, double, single, ticks, tag,
			words(cLike + "as async await delete export extends finally from function implements import in instanceof interface let of readonly satisfies super type typeof undefined var yield"), call},
		"c h cc cpp hpp c++ cs csharp java kt kotlin scala swift dart php proto": {slashes, triple, double, single, rule(`^#\w+`, chroma.Keyword),
			words(cLike + "abstract async auto await bool char def double extends extension final finally float fun func function guard implements import in int interface let long namespace nil nullptr object override package protocol self sizeof template throws typedef unsigned using val var virtual when"), call},
		"rs rust": {slashes, double, char,
			words(common + "as async await const crate dyn enum fn impl in let loop match mod move mut pub ref self Self static struct trait type unsafe use where"), call},
		"py pyi python": {hash, triple, double, single,
			words(common + "and as assert async await class def del elif except False finally from global import in is lambda None not or pass raise True try with yield"), call},
		"rb ruby ex exs elixir": {hash, double, single,
			words(common + "begin case class def defmodule defp do elsif end ensure fn in module next nil raise require rescue self then unless until when yield"), call},
		"sh bash zsh shell": {hash, double, single, rule(`\$\{?\w+\}?`, chroma.NameFunction),
			words(common + "case do done elif esac exit export fi function in local then until")},
		"sql": {rule(`--.*|/\*[\s\S]*?\*/`, chroma.Comment), single,
			words("(?i)add alter and as begin by case check column commit constraint create default delete distinct drop else end exists foreign from group having in index inner insert into is join key left limit not null offset on or order primary references returning select set table then union unique update values when where with"), call},
		"css scss less": {rule(`/\*[\s\S]*?\*/`, chroma.Comment), double, single, rule(`@[\w-]+|!important`, chroma.Keyword),
			rule(`[\w-]+(?=:\s)`, chroma.NameFunction), rule(`#[\da-fA-F]{3,8}\b`, chroma.LiteralNumber), rule(`[A-Za-z][\w-]*`, chroma.Text)},
		"html htm xml svg vue svelte": {rule(`<!--[\s\S]*?-->`, chroma.Comment), rule(`</?[A-Za-z][\w.:-]*|/?>`, chroma.Keyword),
			rule(`(?<==)(?:"[^"]*"|'[^']*')`, chroma.LiteralString), rule(`[\w:@-]+(?==)`, chroma.NameFunction), rule(`\w+`, chroma.Text)},
		"json jsonc": {slashes, rule(`"(?:\\.|[^"\\\n])*"(?=\s*:)`, chroma.NameFunction), double, words("true false null")},
		"yaml yml toml ini": {hash, rule(`^\[.*\]$`, chroma.Keyword), rule(`[\w.-]+(?=:\s| *= )`, chroma.NameFunction),
			double, single, words("true false null")},
	} {
		rules = slices.Concat([]chroma.Rule{rule(`\s+`, chroma.Text)}, rules,
			[]chroma.Rule{rule(`\d[\w.]*`, chroma.LiteralNumber), rule(`\w+|.`, chroma.Text)})
		lexer := chroma.MustNewLexer(&chroma.Config{Name: names}, func() chroma.Rules { return chroma.Rules{"root": rules} })
		for name := range strings.FieldsSeq(names) {
			byName[name] = lexer
		}
	}
	return byName
})

func lexerFor(lang string) chroma.Lexer {
	return lexers()[strings.ToLower(strings.TrimPrefix(lang, "."))]
}

func rule(pattern string, kind chroma.TokenType) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: kind}
}

// words matches keywords, except as the name of a member.
func words(list string) chroma.Rule {
	return rule(`(?<!\.)(?:`+strings.Join(strings.Fields(list), "|")+`)\b`, chroma.Keyword)
}
