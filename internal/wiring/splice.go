package wiring

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"stet/internal/plain"
)

// Edits go after a container's last item and copy its layout, and a deletion
// takes exactly the bytes that such an edit adds. The caller has checked the
// types along each path with expect.

// set puts value at a path, making the objects above it as needed.
func (d *document) set(at jsonPath, value any) {
	if v := d.find(at); v != nil {
		d.splice(v.StartOffset, v.EndOffset, d.encode(value, d.indentAt(v.StartOffset), true))
		return
	}
	delete(d.recorded, at.String())
	parent, key := at[:len(at)-1], at[len(at)-1].(string)
	if d.find(parent) == nil {
		d.set(parent, map[string]any{key: value})
		return
	}
	d.insert(parent, d.encode(key, "", false)+": ", value)
}

// push appends value to the array at a path, making the array as needed.
func (d *document) push(at jsonPath, value any) {
	if d.find(at) == nil {
		d.set(at, []any{value})
		return
	}
	d.insert(at, "", value)
}

func (d *document) insert(at jsonPath, label string, value any) {
	container := d.find(at)
	list := items(container)
	eol := plain.LineEnd(d.text)
	if d.insertAfterComment(container, label, value) {
		return
	}
	if len(list) == 0 {
		if len(at) == 0 && !d.hasComment(0, len(d.text)) {
			d.noteEmpty()
		} else {
			d.recorded[at.String()] = d.source(container)
		}
		outer := d.indentAt(container.StartOffset)
		inner := outer + d.indentUnit()
		d.splice(container.StartOffset+1, container.EndOffset-1, eol+inner+label+d.encode(value, inner, true)+eol+outer)
		return
	}
	last := list[len(list)-1]
	indent := d.indentAt(last.start)
	gap, spread := " ", strings.HasSuffix(d.text[:last.start], "\n"+indent)
	if spread {
		gap = eol + indent
	}
	d.splice(last.value.EndOffset, last.value.EndOffset, ","+gap+label+d.encode(value, indent, spread))
}

// delete removes the value at a path, and each container that this empties,
// unless the receipt says that it was there before.
func (d *document) delete(at jsonPath) {
	if d.find(at) == nil {
		return
	}
	parent := at[:len(at)-1]
	container := d.find(parent)
	list := items(container)
	i := index(list, at[len(at)-1])
	if d.deleteAmongComments(container, i) {
		return
	}
	switch {
	case i > 0:
		d.splice(list[i-1].value.EndOffset, list[i].value.EndOffset, "")
	case len(list) > 1:
		d.splice(list[0].start, list[1].start, "")
	case len(parent) == 0 && (d.hasComment(0, container.StartOffset) || d.hasComment(container.EndOffset, len(d.text))):
		text := d.recorded[""]
		delete(d.recorded, "")
		if !strings.HasPrefix(text, "{") {
			text = "{}"
		}
		d.splice(container.StartOffset, container.EndOffset, text)
	case len(parent) == 0:
		d.restoreEmpty("{}\n")
		d.text, d.root = "{}", hujson.Value{Value: &hujson.Object{}, EndOffset: len("{}")}
	default:
		text := d.recorded[parent.String()]
		delete(d.recorded, parent.String())
		if strings.HasPrefix(text, d.source(container)[:1]) {
			d.splice(container.StartOffset, container.EndOffset, text)
		} else {
			d.delete(parent)
		}
	}
}

// addToList adds a string to the array at a path, unless it is there. With personal
// set, one that is there already is the person's own, and [document.removeFromList] will leave it.
func (d *document) addToList(at jsonPath, value string, personal bool) {
	switch key := at.with(value).String(); {
	case !d.lists(at, value):
		delete(d.recorded, key)
		d.push(at, value)
	case personal:
		d.recorded[key] = ""
	}
}

func (d *document) removeFromList(at jsonPath, value string) {
	key := at.with(value).String()
	_, personal := d.recorded[key]
	delete(d.recorded, key)
	if i := slices.Index(get[[]string](d, at), value); i >= 0 && !personal {
		d.delete(at.with(i))
	}
}

func (d *document) splice(start, end int, text string) {
	d.text = d.text[:start] + text + d.text[end:]
	d.new = contents{d.bom + d.text, true}
	root, err := hujson.Parse([]byte(d.toStandardJSON(d.text)))
	if err != nil {
		panic("wiring: an edit broke " + d.name + ": " + err.Error()) // before anything is written
	}
	d.root = root
}

// encode writes value on one line, or spread over lines that start with indent.
func (d *document) encode(value any, indent string, spread bool) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if spread {
		enc.SetIndent(indent, d.indentUnit())
	}
	if err := enc.Encode(value); err != nil {
		panic(err) // only this package's own types get here
	}
	return strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), "\n", plain.LineEnd(d.text))
}

// indentAt returns the white space that opens the line holding offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *document) indentUnit() string {
	if list := items(&d.root); len(list) > 0 {
		if unit := d.indentAt(list[0].start); unit != "" {
			return unit
		}
	}
	return "  "
}
