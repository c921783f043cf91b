package edits

import (
	"stet/internal/notebook"
	"stet/internal/shell"
)

// A Cell is a change to one cell of a notebook.
type Cell struct {
	ID string // as for [notebook.Notebook.Find]
	// Mode is "insert", after that cell or else first, or "delete". Any other replaces.
	Mode string
	Old  string // the part to replace; empty for all of the cell
	New  string
}

// Apply returns the notebook after the change, and reports whether it could be made.
func (c Cell) Apply(text string) (_ string, applied bool) {
	n, ok := notebook.Parse(text)
	if !ok {
		return "", false
	}
	switch i := n.Find(c.ID); {
	case c.Mode == "insert":
		return n.Insert(i, c.New), true
	case i < 0:
		return "", false
	case c.Mode == "delete":
		return n.Delete(i), true
	case c.Old == "":
		return n.Replace(i, c.New), true
	default:
		source, applied := Exact(n.Source(i), []shell.Edit{{Old: c.Old, New: c.New}})
		return n.Replace(i, source), applied
	}
}
