package canon

import (
	"strings"
	"unicode/utf8"

	"stet/internal/plain"
	"stet/internal/scope"
)

// cleanAndCheck readies an entry that is about to replace old, which is empty for a new one.
func (e *Entry) cleanAndCheck(kind Kind, old Entry) error {
	if err := e.refuseCredentials(kind, old); err != nil { // first, since other errors quote the entry
		return err
	}
	if err := e.clean(kind); err != nil {
		return err
	}
	return e.refuseCredentials(kind, old) // cleaning may have joined the parts of one
}

// clean trims an entry, and checks its limits.
func (e *Entry) clean(kind Kind) error {
	first, rest, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(e.Text, "\r\n", "\n")), "\n")
	var body []string
	for line := range strings.Lines(rest + "\n" + e.Body) {
		body = append(body, strings.TrimRight(line, " \t\r\n"))
	}
	e.Text = strings.TrimSpace(first)
	e.Body = joinBody(body)

	all := e.Text + e.Body + e.From + strings.Join(e.Tags, "")
	for which, values := range e.fieldValues() {
		name := strings.ToLower(fieldNames[which])
		for i := range values {
			values[i] = strings.ReplaceAll(values[i], "\r\n", "\n")
			all += values[i]
			if utf8.RuneCountInString(values[i]) > maxTextChars {
				return errorf(ErrInvalid, "the %s's %s is over the limit of 1,000 characters", kind, name)
			}
		}
		if err := e.setField(which, values...); err != nil {
			return errorf(ErrInvalid, "the %s's %s is refused: %w", kind, name, err)
		}
	}
	textChars, bodyChars := utf8.RuneCountInString(e.Text), utf8.RuneCountInString(e.Body)
	if kind == Note {
		textChars += bodyChars
	}
	switch {
	case e.Text == "":
		return errorf(ErrInvalid, "the %s is empty", kind)
	case textChars > maxTextChars:
		return errorf(ErrInvalid, "the %s has %d characters, and the limit is 1,000", kind, textChars)
	case bodyChars > maxBodyChars:
		return errorf(ErrInvalid, "the text below the rule's first line has %d characters, and the limit is 10,000", bodyChars)
	case plain.Text(all) != all:
		return errorf(ErrInvalid, "the %s holds a control character or bytes that are not UTF-8", kind)
	}
	var err error
	e.Tags, err = cleanTags(e.Tags)
	return err
}

// joinBody joins lines, with no blank line at either end or next to another.
func joinBody(lines []string) string {
	var b strings.Builder
	gap := ""
	for _, line := range lines {
		switch {
		case line != "":
			b.WriteString(gap + line)
			gap = "\n"
		case b.Len() > 0:
			gap = "\n\n"
		}
	}
	return b.String()
}

// cleanTags splits comma lists and drops repeats.
func cleanTags(lists []string) ([]string, error) {
	var tags []string
	for tag := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		tag = plain.Line(tag)
		if strings.Contains(tag, "`") || len(tag) > 100 {
			return nil, errorf(ErrInvalid, "the tag %q holds a backtick or is over 100 bytes long", plain.Clip(tag, 40))
		}
		if tag != "" {
			tags = appendNew(tags, tag)
		}
	}
	return tags, nil
}

// Check returns the entry as [Tx.Add] would store it, or the error that it would give.
// For a project that does not exist yet, see [Unstarted].
func (s *Store) Check(kind Kind, e Entry) (Entry, error) {
	err := s.check(kind, &e)
	return e, err
}

func (s *Store) check(kind Kind, e *Entry) (err error) {
	if err := e.cleanAndCheck(kind, Entry{}); err != nil {
		return err
	}
	if e.Globs, err = s.cleanGlobs(e.Globs); err != nil {
		return err
	}
	if len(e.With) > 0 {
		if e.With, err = s.cleanGlobs(e.With); err != nil {
			return err
		}
	}
	if err := e.Fields().StepsFault(e.Globs); err != nil && kind == Rule {
		return kindError{err, ErrInvalid}
	}
	return nil
}

func (s *Store) cleanGlobs(lists []string) ([]string, error) {
	if n := len(scope.Split(strings.Join(lists, ","))); n > maxGlobs {
		return nil, errorf(ErrInvalid, "there are %d globs, and the limit is %d", n, maxGlobs)
	}
	globs, err := scope.Normalize(s.root, lists)
	if err != nil {
		return nil, kindError{err, ErrInvalid}
	}
	return globs, nil
}
