package secret

import "strings"

// authorization reads on from a word that may be Bearer or Basic.
func authorization(text string, start, end int) match {
	bearer := strings.EqualFold(text[start:end], "bearer")
	if !bearer && (!strings.EqualFold(text[start:end], "basic") || !containsFold(text[max(0, start-22):start], "authorization")) {
		return match{}
	}
	from := skip(text, end, " ")
	to := trimStops(text, span(text, from, ".~+/="))
	if value := text[from:max(from, to)]; len(value) >= 12 && !isPlaceholder(value) && looksRandom(value) {
		return match{from, to, "an authorization header's token"}
	}
	return match{}
}

// urlPassword reads on from "://".
func urlPassword(text string, from int) match {
	authority := text[from:span(text, from, ".~%!$&*+=:@^{}<>[]()")]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return match{}
	}
	user, password, _ := strings.Cut(authority[:at], ":")
	if len(password) < 3 || password == user || isReference(password) || isPlaceholder(password) || isStockPassword(password) {
		return match{}
	}
	return match{from + len(user) + 1, from + at, "a password in a URL"}
}

// statedValue reads on from the "is" of "the API key is …". Prose may go on with
// a name such as AES-256-GCM, so the value must be long and have few dashes.
func statedValue(text string, start, end int) match {
	from := skip(text, end, " :\\\"'`")
	value := text[from:span(text[:min(len(text), from+longestKey)], from, "+/")]
	if len(value) < 16 || (strings.Count(value, "-")+strings.Count(value, "_"))*10 >= len(value) || !looksRandom(value) {
		return match{}
	}
	subject := text[max(0, start-60):start]
	if i := strings.LastIndex(subject, " for "); i >= 0 && strings.Count(subject[i:], " ") <= 5 && classify(lastWords(subject, 2)) < credential {
		subject = subject[:i]
	}
	name := lastWords(subject, 2)
	if classify(name) < credential || containsFold(lastWords(subject, 3), "publi") {
		return match{}
	}
	return assignedValue(text, name, from, false)
}

func lastWords(text string, n int) string {
	text = strings.TrimRight(text, " `\"'")
	from := len(text)
	for ; n > 0 && from > 0; n-- {
		from = strings.LastIndexByte(text[:from], ' ')
	}
	return text[max(0, from):]
}

// assignment reads on from a name, through NAME=, name: , "name": " and the like.
func assignment(text string, start, end int) match {
	sign := skip(text, end, `\"' `)
	if end-start < 3 || sign == len(text) || text[sign] != '=' && text[sign] != ':' {
		return match{}
	}
	from := sign + 1
	if from < len(text) && (text[from] == '=' || text[from] == '>') {
		from++
	}
	return assignedValue(text, text[start:end], from, sign == end && text[sign] == '=')
}

// assignedValue checks the value at from. The less its name suggests a credential,
// the more the value must look like one. shell is set for the form NAME=value.
func assignedValue(text, name string, from int, shell bool) match {
	const shortest = 8
	from = skip(text, from, " \t\\\"'`")
	to := span(text, from, "+/.~!@#$%^*")
	if to-from < shortest {
		return match{}
	}
	value := strings.TrimRight(text[from:to], ".")
	var found bool
	switch class := classify(name); {
	case class == public || class == unknown && (!shell || len(value) < 24):
	case strings.HasPrefix(text[to:], "(") || strings.HasPrefix(text[to:], "://") || len(value) < shortest:
	case class == password:
		found = looksRandom(value) || len(value) >= 10 && hasBothCasesAndDigit(value) && !strings.ContainsAny(value, "./")
	case class == credential:
		found = len(value) >= 16 && looksRandom(value)
	default:
		found = len(value) >= 20 && hasBothCasesAndDigit(value) && looksRandom(value) && (class == key || name == strings.ToUpper(name))
	}
	if !found || isReference(value) || isPlaceholder(value) || isUUID(value) {
		return match{}
	}
	// A password may go on through signs that end other values.
	return match{from, trimStops(text, span(text, to, "+/.~!@#$%^*=:?"+ampersand(text, from))), "a secret value"}
}

// ampersand returns "&" if the value at from is quoted, and so not part of a query.
func ampersand(text string, from int) string {
	if text[from-1] == '"' || text[from-1] == '\'' {
		return "&"
	}
	return ""
}

// A nameClass is what a name says about its value.
type nameClass int

const (
	unknown nameClass = iota
	public
	key // perhaps of a cache or a map
	credential
	password
)

func classify(name string) nameClass {
	endsIn := func(suffixes ...string) bool {
		for _, s := range suffixes {
			if n := len(name) - len(s); n >= 0 && name[n]|0x20 == s[0] && strings.EqualFold(name[n:], s) {
				return true
			}
		}
		return false
	}
	class := unknown
	switch {
	case endsIn("password", "passwd", "passphrase", "_pass", "_pwd"):
		return password
	case endsIn("secret", "token", "credential", "credentials", "_auth", "key_base"):
		class = credential
	case endsIn("key"):
		class = key
		if containsFold(name, "api") || containsFold(name, "secret") || containsFold(name, "access") || containsFold(name, "private") ||
			containsFold(name, "sign") || containsFold(name, "crypt") || containsFold(name, "master") || containsFold(name, "auth") {
			class = credential
		}
	case endsIn("id", "hash", "sha", "sha256", "sum", "digest", "integrity", "etag", "path", "dir", "file", "url"):
		return public
	}
	if containsFold(name, "publi") {
		return public
	}
	return class
}
