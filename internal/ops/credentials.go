package ops

import (
	"maps"
	"slices"

	"stet/internal/question"
	"stet/internal/secret"
)

// RefuseCredentials fails if any of texts holds a credential, without quoting it.
// Package canon checks all that it writes. Call this for a committed file that
// canon does not write, and before any other check whose error might quote the texts.
func RefuseCredentials(what string, texts ...string) error {
	if err := secret.Refuse(what, texts...); err != nil {
		return refusef("%w", err)
	}
	return nil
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
