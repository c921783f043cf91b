package canon

import (
	"maps"
	"slices"
	"strings"

	"stet/internal/markdown"
	"stet/internal/secret"
)

// No write may add a credential to RULES.md or NOTES.md. Text gets there in two
// ways: as an Entry that is added or edited, and as earlier lines that are put
// back. A question or a verdict is checked too, since its rule will quote it.
// A credential that is already in a file does not stop an edit or a removal.

// refuseCredentials fails with [ErrInvalid] if texts hold a credential that older does not.
func refuseCredentials(what string, texts, older []string) error {
	if err := secret.RefuseNew(what, texts, older); err != nil {
		return kindError{err, ErrInvalid}
	}
	return nil
}

// refuseCredentials checks an entry that replaces old, which is empty for a new one.
func (e Entry) refuseCredentials(kind Kind, old Entry) error {
	older := old.texts()
	if err := refuseCredentials("anchor", []string{e.Anchor}, older); err != nil {
		return err
	}
	return refuseCredentials(string(kind), e.texts(), older)
}

// texts returns everything of an entry that is written to its file.
func (e Entry) texts() []string {
	fields := e.fieldValues()
	return slices.Concat([]string{e.ID, e.Text + "\n" + e.Body, e.From, e.Date}, e.Tags, e.Globs, slices.Concat(fields[:]...))
}

// texts returns a document as it is written and as it is read, since an escape can hide a credential.
func (d *document) texts() []string {
	var written, unescaped strings.Builder
	for _, l := range d.lines {
		written.WriteString(l.raw)
		unescaped.WriteString(markdown.Unescape(l.raw))
	}
	texts := []string{written.String(), unescaped.String()}
	for _, e := range d.entries() {
		texts = append(texts, e.texts()...)
	}
	return texts
}

// quotable returns the parts of an item that a verdict may copy into its rule.
// A variant's blocks are not among them, and stay in the clone.
func (it *Item) quotable() []string {
	texts := slices.Concat([]string{it.ID, it.Question}, it.Labels(), slices.Collect(maps.Values(it.Map)), it.Tags, it.Scope())
	if it.Proposal != nil {
		for _, value := range it.Proposal.Fields().Values() {
			texts = append(texts, value)
		}
	}
	return texts
}

// maskCredentials lets a rule quote an item that was stored unchecked, as by an earlier release.
func maskCredentials(text string) string {
	if secret.Find(text) == "" { // Mask alone would also hide what is merely called a password
		return text
	}
	return secret.Mask(text)
}
