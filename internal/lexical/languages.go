package lexical

// formsOf returns the forms of a language, given by name or extension, or nil. The first that fits is read, and a language may have at most 16; see scanner.starts.
func formsOf(lang string) []form {
	var (
		slashes, hash  = lineComment("//"), lineComment("#")
		stars          = quote{open: "/*", close: "*/", comment: true, raw: true}.form()
		nested         = quote{open: "/*", close: "*/", comment: true, raw: true, nests: "/*"}.form()
		double, single = pair(`"`), pair("'")
		doubles        = pair(`"""`)
		singles        = pair("'''")
		char           = form{"'", character}
	)
	switch lang {
	case "go", "golang":
		return []form{slashes, stars, double.line().form(), char, pair("`").verbatim().form()}
	case "ts", "mts", "cts", "typescript":
		return []form{slashes, stars, double.line().form(), single.line().form(), pair("`").with("${").form(), {"/", regex}}
	case "js", "mjs", "cjs", "jsx", "tsx", "javascript", "node":
		return append(formsOf("ts"), form{"<", jsx})
	case "c", "h", "cc", "cpp", "cxx", "hpp", "c++":
		return []form{slashes, stars, form{`"`, cppRawString}.prefixed("r lr ur u8r"), double.line().form(), char}
	case "cs", "csharp":
		return []form{slashes, stars, {`"@$`, csharpString}, char}
	case "java":
		return []form{slashes, stars, doubles.form(), double.line().form(), char}
	case "kt", "kts", "kotlin":
		return []form{slashes, nested, doubles.verbatim().with("${").form(), double.line().with("${").form(), char, pair("`").line().form()}
	case "scala":
		return []form{
			slashes, nested, doubles.verbatim().with("${").form().prefixed("s f raw"), doubles.verbatim().form(),
			double.line().with("${").form().prefixed("s f raw"), double.line().form(), char,
		}
	case "swift":
		return []form{slashes, nested, {"#", hashString}, doubles.with(`\(`).form(), double.line().with(`\(`).form(), {"/", regex}}
	case "dart":
		forms := []form{slashes, nested}
		for _, q := range []quote{doubles, singles, double.line(), single.line()} {
			forms = append(forms, q.verbatim().form().prefixed("r"), q.with("${").form())
		}
		return forms
	case "php":
		noAttribute := func(s *scanner, i int) bool { return s.at(i+1) != '[' }
		return append(heredoc("<<<", " ", ""), form{"?<", phpHTML}, phpComment("//"), phpComment("#").when(noAttribute), stars, double.form(), single.form())
	case "proto", "json", "jsonc":
		return []form{slashes, stars, double.line().form(), single.line().form()}
	case "rs", "rust":
		return []form{slashes, nested, form{`#"`, hashString}.prefixed("r br cr"), double.form(), char}
	case "py", "pyi", "python":
		forms := []form{hash}
		for _, q := range []quote{doubles, singles, double.line(), single.line()} {
			forms = append(forms, q.with("{").form().prefixed("f fr rf t tr rt"), q.form())
		}
		return forms
	case "rb", "ruby":
		argument := func(s *scanner, i int) int { // as in: split /'/
			if s.at(i-1) == ' ' && isLetter(s.at(i-2)) && !isOneOf(s.at(i+1), " =") {
				return pair("/").line().read(s, i)
			}
			return regex(s, i)
		}
		return append(heredoc("<<", "~-", "#{"), hash, quote{open: "=begin", close: "\n=end", comment: true, raw: true}.form().after("\n"),
			escape("$", "\"'`/"), escape("?", "\"'#`").after(" (,["), double.with("#{").form(), single.form(), pair("`").with("#{").form(), form{"%", sigil}, form{"/", argument})
	case "ex", "exs", "elixir":
		return []form{hash, escape("?", `"'#`).after(" (,[{<"), {"~", sigil}, doubles.with("#{").form(), singles.with("#{").form(), double.with("#{").form(), single.with("#{").form()}
	case "sh", "bash", "zsh", "shell":
		return append(heredoc("<<", "- ", "$("), escape(`\`, `\"'#`), hash.after(" \t\n;&|("),
			quote{open: "$'", close: "'"}.form(), single.verbatim().form(), double.with("$(").form())
	case "sql":
		return []form{lineComment("--"), nested, single.form().prefixed("e"), single.verbatim().form(), double.verbatim().form(), {"$", dollarString}}
	case "css":
		return []form{stars, double.line().form(), single.line().form(), form{"(", cssURL}.prefixed("url")}
	case "scss", "less":
		return append(formsOf("css"), slashes)
	case "html", "htm", "xml", "svg", "svelte":
		return markup(lang == "svelte")
	case "vue":
		return append(markup(false), form{"{", mustache})
	case "yaml", "yml":
		quoted := func(s *scanner, i int) bool { return startsScalar(s, i) || s.at(i-1) == '\'' && s.kinds[i-1] == String }
		return []form{hash.after(" \t\n"), double.form().when(startsScalar), single.verbatim().form().when(quoted), form{"|>", blockScalar}.when(startsScalar)}
	case "toml":
		return []form{hash, doubles.form(), singles.verbatim().form(), double.line().form(), single.line().verbatim().form()}
	case "ini":
		return []form{hash.after(" \t\n"), lineComment(";").after(" \t\n"), double.line().form(), single.line().form().after(" =")}
	}
	return nil
}
