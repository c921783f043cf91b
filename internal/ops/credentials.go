package ops

import (
	"maps"
	"slices"

	"stet/canon"
	"stet/internal/question"
	"stet/internal/secret"
)

// RefuseCredentials fails if any of texts holds a credential, without quoting
// it. Call it before any check that might quote them.
func RefuseCredentials(what string, texts ...string) error {
	for _, text := range texts {
		if kind := secret.Find(text); kind != "" {
			return refusef("the %s was not kept: it holds what looks like %s, which would be committed; "+
				"say where the credential is kept instead, and rotate it if it is real", what, kind)
		}
	}
	return nil
}

func entryCredentials(kind canon.Kind, e canon.Entry) error {
	if err := RefuseCredentials(string(kind), slices.Concat([]string{e.Text + "\n" + e.Body}, e.Globs, e.Tags)...); err != nil {
		return err
	}
	return RefuseCredentials("anchor", e.Anchor)
}

// questionCredentials checks what a verdict copies into its rule: the question
// and what each variant is. A variant's blocks stay in the clone.
func questionCredentials(req question.Request) error {
	texts := slices.Concat([]string{req.ID, req.Question}, req.Options, req.URLs, req.Why, req.Globs, req.Tags, slices.Collect(maps.Values(req.Map)))
	for _, v := range req.Variants {
		texts = append(texts, v.Label)
	}
	if err := RefuseCredentials("question", texts...); err != nil {
		return question.Refusal{err.Error()}
	}
	return nil
}

func (d Decision) credentials() error {
	texts := append([]string{d.Label, d.Verdict, d.Because}, d.Globs...)
	if d.Rule != nil {
		texts = append(texts, *d.Rule)
	}
	return RefuseCredentials("verdict", texts...)
}

func wordingCredentials(w *canon.Wording) error {
	if w == nil {
		return nil
	}
	return entryCredentials(canon.Rule, canon.Entry{Text: w.Text, Globs: w.Globs})
}
