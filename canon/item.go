package canon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/safefile"
)

const (
	itemFile     = "item.json"
	maxItemBytes = 16 << 20 // a megabyte of text, however it is escaped
)

// An Item is a question with its variants and, once decided, its verdict.
// Map says what each label stands for, so do not show it to the person before they decide.
type Item struct {
	ID       string            `json:"id"`
	Question string            `json:"question"`
	Notes    string            `json:"notes,omitempty"`
	How      string            `json:"how,omitempty"`
	Map      map[string]string `json:"map"`
	Variants []Variant         `json:"variants"`
	Globs    []string          `json:"globs,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Created  string            `json:"created,omitempty"`

	// Proposal is set if the item is a suggested rule, and not a question.
	Proposal *Proposal `json:"proposal,omitempty"`

	// Fingerprint is the same for the same question, however it was shuffled.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Checkout is the root of the linked worktree that asked, where its rule belongs.
	Checkout string `json:"checkout,omitempty"`

	Verdict string `json:"verdict,omitempty"` // a label, or the person's own words
	Because string `json:"because,omitempty"`
	Rule    string `json:"rule,omitempty"`
	RuleID  string `json:"ruleId,omitempty"`
	Repeats bool   `json:"repeats,omitempty"` // the rule was there before the verdict, and outlasts it
	// RuleRevision is the rule's [Entry.FullRevision] right after the verdict.
	RuleRevision string `json:"ruleRevision,omitempty"`
	// Personal says that the rule is among the person's own, and not in the project.
	Personal bool `json:"personal,omitempty"`
	// AddedCheck and AddedOptions are what the verdict gave a rule that was there before it. An undo takes them away.
	AddedCheck   Check   `json:"addedCheck,omitzero"`
	AddedOptions Options `json:"addedOptions,omitzero"`

	Revealed  string `json:"revealed,omitempty"`
	DecidedAt string `json:"decidedAt,omitempty"`
}

// A Variant is one of the things to choose between.
type Variant struct {
	Label  string  `json:"label"`
	Blocks []Block `json:"blocks"`
}

// A Block is one piece of a variant: text, code, diff, image, audio or url.
type Block struct {
	Kind  string `json:"kind"`
	Title string `json:"title,omitempty"`
	View  string `json:"view,omitempty"`
	Text  string `json:"text,omitempty"` // text, code, diff
	Lang  string `json:"lang,omitempty"` // code
	Path  string `json:"path,omitempty"` // diff
	Src   string `json:"src,omitempty"`  // image, audio: a file in the item's directory
	Href  string `json:"href,omitempty"` // url
}

// Labels returns the variants' labels in order.
func (it *Item) Labels() []string {
	labels := make([]string, len(it.Variants))
	for i, v := range it.Variants {
		labels[i] = v.Label
	}
	return labels
}

func (it *Item) clearVerdict() {
	it.Verdict, it.Because, it.Revealed, it.DecidedAt = "", "", "", ""
	it.clearRule()
}

// CheckID refuses an id that is unfit to name an item's directory.
func CheckID(id string) error {
	if id == "" || len(id) > 64 || strings.ContainsRune("._-", rune(id[0])) || strings.HasSuffix(id, ".") ||
		strings.TrimLeft(id, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" {
		return errorf(ErrInvalid, "%q is not a question id: use up to 64 of a-z, 0-9, dot, dash and underscore, starting with a letter or digit", plain.Clip(id, 70))
	}
	return nil
}

func readItemText(dir string) ([]byte, error) {
	data, err := safefile.ReadOwn(filepath.Join(dir, itemFile), maxItemBytes)
	if err != nil {
		return nil, err
	}
	text, _, err := plain.Decode(data)
	return []byte(plain.Repair(text)), err
}

// readItem reads the item in dir, which takes its id from the directory.
func readItem(dir string) (*Item, error) {
	data, err := readItemText(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New(itemFile + " is missing")
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", itemFile, err)
	}
	if plain.CrowdedJSON(data) {
		return nil, errors.New(itemFile + " has over 100,000 values")
	}
	var it Item
	if err := json.Unmarshal(data, &it); err != nil {
		return nil, fmt.Errorf("%s: %w", itemFile, plain.JSONError(data, err))
	}
	it.ID = filepath.Base(dir)
	if err := it.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", itemFile, err)
	}
	return &it, nil
}

func (it *Item) check() error {
	labels := it.Labels()
	slices.Sort(labels)
	switch {
	case strings.TrimSpace(it.Question) == "":
		return errorf(ErrInvalid, "it has no question")
	case len(labels) == 0:
		return errorf(ErrInvalid, "it has no variants")
	case labels[0] == "" || len(slices.Compact(labels)) < len(it.Variants):
		return errorf(ErrInvalid, "its variants need distinct labels")
	}
	return CheckID(it.ID)
}

// writeItem stores it in dir. Keys there that this version does not know are kept.
func writeItem(dir string, it *Item) error {
	var compact, out bytes.Buffer
	enc := json.NewEncoder(&compact)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(it); err != nil {
		return err
	}
	compact.Truncate(compact.Len() - len("}\n"))

	var existing map[string]json.RawMessage
	if data, err := readItemText(dir); err == nil && json.Unmarshal(data, &existing) == nil {
		for _, key := range slices.Sorted(maps.Keys(existing)) {
			if name, _ := json.Marshal(key); !isItemKey(name) {
				fmt.Fprintf(&compact, ",%s:%s", name, existing[key])
			}
		}
	}
	compact.WriteString("}\n")
	if err := json.Indent(&out, compact.Bytes(), "", "  "); err != nil {
		return err
	}
	return safefile.WriteOwn(filepath.Join(dir, itemFile), out.Bytes(), 0o666)
}

// isItemKey reports whether [Item] has a field for a quoted JSON key.
func isItemKey(name []byte) bool {
	dec := json.NewDecoder(strings.NewReader("{" + string(name) + ":null}"))
	dec.DisallowUnknownFields()
	return dec.Decode(new(Item)) == nil
}
