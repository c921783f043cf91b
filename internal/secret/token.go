package secret

import "strings"

// A provider issues keys that open with a prefix.
type provider struct {
	prefix string
	least  int    // characters after the prefix
	also   string // that a key may hold besides a word's
	kind   string
	vague  bool // ordinary names open like this too, so the rest must look generated
}

var providers = [...]provider{
	{"sk-ant-", 20, "", "an Anthropic key", true},
	{"sk-", 20, "", "an API key", true},
	{"sk_live_", 16, "", "a Stripe key", false},
	{"sk_test_", 16, "", "a Stripe key", true},
	{"rk_live_", 16, "", "a Stripe key", false},
	{"whsec_", 24, "+/=", "a webhook secret", false},
	{"ghp_", 30, "", "a GitHub token", false},
	{"gho_", 30, "", "a GitHub token", false},
	{"ghu_", 30, "", "a GitHub token", false},
	{"ghs_", 30, "", "a GitHub token", false},
	{"ghr_", 30, "", "a GitHub token", false},
	{"github_pat_", 40, "", "a GitHub token", false},
	{"glpat-", 20, "", "a GitLab token", false},
	{"xoxb-", 20, "", "a Slack token", false},
	{"xoxp-", 20, "", "a Slack token", false},
	{"xoxa-", 20, "", "a Slack token", false},
	{"xoxs-", 20, "", "a Slack token", false},
	{"xapp-", 20, "", "a Slack token", true},
	{"AKIA", 16, "", "an AWS key", false},
	{"ASIA", 16, "", "an AWS key", true},
	{"AIza", 30, "", "a Google key", false},
	{"GOCSPX-", 20, "", "a Google secret", false},
	{"ya29.", 30, ".", "a Google token", true},
	{"SG.", 40, ".", "a SendGrid key", true},
	{"npm_", 30, "", "an npm token", true},
	{"pypi-", 50, "", "a PyPI token", true},
	{"hf_", 34, "", "a Hugging Face token", true},
	{"gsk_", 40, "", "an API key", true},
	{"xai-", 40, "", "an API key", true},
	{"dop_v1_", 40, "", "a DigitalOcean token", false},
	{"shpat_", 30, "", "a Shopify token", false},
	{"hvs.", 24, "", "a Vault token", true},
	{"AGE-SECRET-KEY-1", 40, "", "a private key", false},
}

// longestKey bounds what is read to judge a key, which keeps the scan linear.
const longestKey = 200

// token looks for a credential that shows what it is, in the word from start to end.
func token(text string, start, end int) match {
	if strings.HasSuffix(text[start:end], "-----BEGIN") {
		return privateKey(text, end)
	}
	for i := start; i < end; i++ {
		switch text[i] {
		case 's', 'r', 'w', 'g', 'x', 'A', 'G', 'y', 'S', 'n', 'p', 'h', 'd':
			if m := prefixed(text, i); m.kind != "" {
				return m
			}
		case 'e':
			if strings.HasPrefix(text[i:end], "eyJ") {
				return jwt(text, i, end)
			}
		}
		for i < end && text[i] != '-' && text[i] != '_' {
			i++
		}
	}
	return match{}
}

func prefixed(text string, start int) match {
	if len(text)-start < 20 {
		return match{}
	}
	first, second := text[start], text[start+1]
	for i := range providers {
		p := &providers[i]
		if p.prefix[0] != first || p.prefix[1] != second || !strings.HasPrefix(text[start:], p.prefix) {
			continue
		}
		from := start + len(p.prefix)
		rest := text[from:span(text[:min(len(text), from+longestKey)], from, p.also)]
		if p.kind == "an AWS key" && (len(rest) != p.least || strings.Contains(rest, "_")) {
			continue
		}
		if len(rest) >= p.least && !isPlaceholder(rest) && (!p.vague || looksRandom(rest) || len(rest) >= 30 && !strings.ContainsAny(rest, "-_")) {
			return match{start, trimStops(text, span(text, from, p.also)), p.kind}
		}
	}
	return match{}
}

// trimStops moves end back past any full stops, which belong to the sentence.
func trimStops(text string, end int) int { return len(strings.TrimRight(text[:end], ".")) }

// jwt matches a JSON web token that has a header, claims and a signature.
func jwt(text string, start, end int) match {
	if end-start < 12 || !strings.HasPrefix(text[end:], ".ey") {
		return match{}
	}
	claims := span(text, end+1, "")
	if !strings.HasPrefix(text[claims:], ".") {
		return match{}
	}
	last := span(text, claims+1, "")
	if signature := text[claims+1 : last]; len(signature) < 10 || isPlaceholder(signature) {
		return match{}
	}
	return match{start, last, "a JSON web token"}
}

// privateKey reads on from the end of "-----BEGIN". A header with no key below it is only a mention.
func privateKey(text string, at int) match {
	label, _, closed := strings.Cut(text[at:min(len(text), at+50)], "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return match{}
	}
	// The block may be cut short, indented, quoted or escaped, and may open with headers.
	const lineBreak, headerRoom = " \t\r\n\\\"',>+:.()", 160
	body := at + len(label) + len("-----")
	end := 0
	for i := body; i < len(text) && (end > 0 || i < body+headerRoom); {
		from := skip(text, i, lineBreak)
		if from > i && text[from-1] == '\\' && from < len(text) && (text[from] == 'n' || text[from] == 'r') {
			i = from + 1
			continue
		}
		if strings.HasPrefix(text[from:], "-----") {
			if rest, _, ok := strings.Cut(text[from+5:min(len(text), from+60)], "-----"); ok && end > 0 && strings.HasPrefix(rest, "END") {
				end = from + len(rest) + 10
			}
			break
		}
		i = span(text, from, "+/=")
		if footer := strings.Index(text[from:i], "-----"); footer > 0 {
			i = from + footer
		}
		line := text[from:i]
		if line == "" {
			break
		}
		if len(line) >= 20 && looksRandom(line) || end > 0 && (len(line) >= 20 || line[len(line)-1] == '=' || line[0] == '=') {
			end = i
		} else if end > 0 && !strings.Contains(text[i:min(len(text), i+30)], "-----END") {
			break
		}
	}
	if end == 0 {
		return match{}
	}
	return match{at - len("-----BEGIN"), end, "a private key"}
}
