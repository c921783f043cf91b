package importer

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

func set(list string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		words[word] = true
	}
	return words
}

var (
	// verbs open an instruction.
	verbs = set(`add adhere adopt aim allow annotate apply ask assume avoid be begin bump centralize choose cite clean co-locate collect colocate
		combine compose configure confirm consider consult convert create declare define delete depend derive describe destructure
		disable discuss do edit embrace emit employ enable encapsulate enforce ensure escape exclude explain expose extend extract favor favour
		fetch find fix follow generate get give guard handle hide identify ignore implement include indent inherit initialize inject
		inspect install isolate keep lean leave let leverage load maintain make maximize memoize mention minimise minimize modify move notify omit
		optimise optimize organise organize parse pass pin prefer prefix preserve prevent prioritise prioritize propagate propose protect provide put
		raise rebase reduce refactor refrain regenerate register reject rely remember remove rename render replace require reserve resolve respect
		respond restrict retry reuse rewrite run sanitise sanitize save say send separate set show simplify skip specify split squash
		start stay stick stop strive suggest take tell think throw translate treat try understand update use utilise utilize validate
		verify wait wrap write`)
	// nounVerbs open one unless a verb of their own follows: "Log ids", but "Log files are in tmp".
	nounVerbs = set(`access address answer assert batch break build cache call capture catch change check close comment commit cover default
		design document encode encrypt end export fail filter focus format group hash import index limit link lint list log look mark match measure merge
		mirror mock monitor name open order place plan prepare print push quote read record reference reply report request return review scope search sign sort state store
		structure style support tag target test track type work`)
	determiners = set(`the a an all every each any your`)
	// notVerbs are other words that come before a determiner.
	notVerbs = set(`about above across after against also although and are around as at because before behind below between both but by can currently during
		for from has have here how if in inside into is like not note now of on once only or otherwise outside over per see since so than that then
		there these this though through to today under unless unlike until upon via was what when whenever where whether which while why will with within without yet`)
)

// pattern compiles on first use, which keeps the cost from every other command.
func pattern(expr string) lazy {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

type lazy func() *regexp.Regexp

func (l lazy) MatchString(s string) bool { return l().MatchString(s) }

const negators = `never|don['’]?t|do not|must not|mustn['’]t|should not|shouldn['’]t|may not|not to|avoid`

var (
	modal = pattern(`(?i)\b(must|should|shall|shouldn't|mustn't|ought to|needs? to|ha(ve|s) to|make sure|may not|` +
		`(is|are) (not allowed|not permitted|required|mandatory|forbidden|prohibited|banned|preferred|discouraged|off.limits)|` +
		`(we|you|i) (always|never|only|prefer|avoid|don't|do not|cannot|can't|can only)|we use [^.]*, not)\b`)
	strongOpener = pattern(`(?i)^(always|no|only|under no|` + negators + `)\b`)
	urgent       = pattern(`(?i)\b(always|only|before|after|when|whenever|first|instead|not|if|every|must|should|` + negators + `)\b`)
	softener     = pattern(`(?i)^((please|also|then|just|first|next|finally|so|but|and|instead|otherwise|[a-z]{3,}ly) )+`)
	condition    = pattern(`(?i)^(when|whenever|if|unless|before|after|while|for|in|on|inside|during|to|where)\b`)
	clauseEnd    = pattern(`[.!;:,]\s+|:$|\s[-–—→]+\s|—`)
	sentenceEnd  = pattern(`[.!?]\s+[A-Z]`)
	ownVerb      = pattern(`(?i)^\S+( \S+){0,2} (is|are|was|has|have|lives?|runs|uses|contains|happens|goes|go)\b`)
	leansBack    = pattern(`(?i)^(\S+ ){0,2}(it|its|them|they|these|those|this|that)\b|\binstead[.,]|^(instead|otherwise|then)\b`)
	explains     = pattern(`(?i)^(for (example|instance)|e\.g\.|examples?\b|because|why\b|reason|rationale|except)`)
	pointer      = pattern(`(?i)^((see|read|refer to) )?@\S+$|^([^:]{1,30}: )?\[[^\]]*\]\([^)]*\)(\.?$| ?[-–—:])|^(see|refer to) |^https?://\S+$`)
	command      = pattern("^`[^`]+`(\\s*$|\\s*[-–—:#(→])|^[^:`]{1,30}: `[^`]+`\\.?( \\(.*\\))?$|^(\\$|npm|npx|pnpm|yarn|make|cargo|go|git|pip|docker) [a-z-]+\\b[^,]*$")
	runs         = pattern("(?i)^(run|install|start|build|test|lint|format|open)\\b[^`]*`")
	metadata     = pattern(`(?i)^(name|title|description|version|priority|author|owner|status|tags|date|last updated|license)\s*:`)
	showsCode    = pattern(`(?i)\b(this|these|following|follows|below|like so|example)\b`)
	listsBelow   = pattern(`(?i)\b(these|following|below|as follows)\b|^\S+( \S+)?:$`)
	negative     = pattern(`(?i)\b(` + negators + `)\b`)
	crossedOut   = pattern(`^(❌|🚫|⛔|✗|✘)`)

	// negativeTitle is a title that turns what stands below it into its opposite.
	negativeTitle = pattern(`(?i)(\b(` + negators + `|nevers|don['’]?ts|do nots)( (ever|do|use|this|these|things|any|of|the|following|list|rules|patterns|at all costs))*` +
		`|\b(` + negators + `)( ever| do| use| any of)* (this|these|the following|in|when|while|for)\b[^.,;:]*` +
		`|^(\S+ )?(forbidden|prohibited|banned|disallowed|not allowed|bad|wrong|incorrect)( \S+){0,2}|\b(anti-?patterns?|mistakes|forbidden|prohibited|not allowed)` +
		`|^(no|niemals|verboten|nunca|prohibido|jamais|interdit|нельзя|запрещено)|禁止\S*)$`)
	twoSided     = pattern(`(?i)\b(do['’]?s?|always|good|best practices|patterns|prefer|allowed|required) ?(and|&|/|vs\.?|or) `)
	ruleTitle    = pattern(`(?i)\b(rules?|guidelines?|conventions?|standards?|style|style guide|practices|principles|requirements|constraints|polic(y|ies)|guardrails|preferences|naming|formatting|do['’]?s|don['’]?ts)$|^(always|do|must|must do|required)$|^(\S+ )?(rules|guidelines|conventions|style|standards) (for|of|when|and|&) `)
	commandTitle = pattern(`(?i)\b(commands?|scripts|setup|installation|getting started|quick ?start|usage)$`)
	factTitle    = pattern(`(?i)\b(overview|architecture|features|structure|layout|stack|metadata|examples?|roadmap|todo|changelog|about)$`)
	blandTitle   = pattern(`(?i)^((general|key|core|important|critical|project|repo|repository|team|code|coding|development|agent|ai|claude|cursor|copilot|windsurf|our|other|best|basic|and) )*` +
		`(rules?|guidelines?|guidance|conventions?|standards?|style|practices|principles|instructions|notes?|tips|suggestions|details|general|important|always|do|implementation|(quick )?references?|\S+\.md|agents|claude)$`)
	aside = pattern(`\s*\([^)]*\)`)
)

// words drops what surrounds a text's words, and the content of its code spans.
func words(text string) string {
	text = strings.ReplaceAll(codeSpan().ReplaceAllString(text, "`…`"), "’", "'")
	text = strings.NewReplacer("*", "", "_", "").Replace(text)
	return strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '`' && r != '[' })
}

// title returns a heading or a lead-in without its number, asides and signs.
func title(text string) string {
	return strings.TrimFunc(aside().ReplaceAllString(words(text), ""), func(r rune) bool { return !unicode.IsLetter(r) && r != '`' })
}

// negates reports whether a text, if it heads a list, makes that a list of what not to do.
func negates(text string) bool {
	t := title(text)
	return negativeTitle.MatchString(t) && !twoSided.MatchString(t) || crossedOut.MatchString(text) && strings.Count(t, " ") < 2
}

// isImperative reports whether a clause opens as an order does. Unless sure is
// set, it accepts a verb that could be a noun.
func isImperative(clause string, sure bool) bool {
	if len(strings.Fields(clause)) > 1 && strongOpener.MatchString(clause) {
		return true
	}
	fields := strings.Fields(strings.ToLower(clause))
	if len(fields) > 0 && !verbs[fields[0]] {
		clause = softener().ReplaceAllString(clause+" ", "")
		if fields = strings.Fields(strings.ToLower(clause)); len(fields) > 1 && strongOpener.MatchString(clause) {
			return true
		}
	}
	if len(fields) < 2 {
		return false
	}
	switch first, second := fields[0], fields[1]; {
	case second == "of" || second == "is" || second == "are" || first == "use" && strings.HasPrefix(second, "case"):
		return false
	case verbs[first]:
		return true
	case nounVerbs[first] && !determiners[second]:
		return !sure && !ownVerb.MatchString(clause)
	default:
		inflected := strings.HasSuffix(first, "s") && !strings.HasSuffix(first, "ss") || strings.HasSuffix(first, "ed") || strings.HasSuffix(first, "ing")
		isWord := strings.Trim(first, "abcdefghijklmnopqrstuvwxyz-") == ""
		return determiners[second] && (nounVerbs[first] || !sure && isWord && !inflected && !notVerbs[first] && !determiners[first])
	}
}

// opensRule reports whether a line starts with a capital and an order.
func opensRule(line string) bool {
	line = words(line)
	first, _ := utf8.DecodeRuneInString(line)
	return unicode.IsUpper(first) && isImperative(line, false)
}

func startsLower(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLower(first)
}

// isRule reports whether some clause of a text tells the reader what to do.
func isRule(text string) bool {
	text = words(text)
	if modal.MatchString(strings.ReplaceAll(strings.ToLower(text), "no need to", "")) {
		return true
	}
	from, before, conditional := 0, ".", false
	for _, end := range append(clauseEnd().FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		clause, after := text[from:end[0]], text[end[0]:end[1]]
		opens := before[0] == '.' || before[0] == '!'
		conditional = condition.MatchString(clause) || conditional && !opens
		isLabel := strings.HasPrefix(after, ":") && strings.Count(clause, " ") < 3
		switch {
		case isLabel && (strongOpener.MatchString(clause) || conditional && verbs[clause]):
			return true
		case before[0] == ',' && !conditional: // a list, unless it sets one thing against another
			if strings.HasPrefix(clause, "so ") && isImperative(clause, true) || strings.HasPrefix(clause, "never ") {
				return true
			}
		case !opens && strings.HasPrefix(strings.ToLower(clause), "no "):
		case isImperative(clause, isLabel || !opens && !conditional && strings.Count(clause, " ") < 3):
			return true
		}
		from, before = end[1], after
	}
	return false
}

// isEnglish is false for a text long enough to tell that has few of the commonest English words.
func isEnglish(text string) bool {
	total, known := 0, 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(words(text)), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if total++; word[0] >= 0xe0 { // a script without spaces
			total += chars(word) / 2
		}
		if len(word) > 2 && (verbs[word] || nounVerbs[word] || determiners[word] || notVerbs[word]) {
			known++
		}
	}
	return total < 8 || known*12 >= total
}
