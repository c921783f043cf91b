package canon

import (
	"slices"
	"strconv"
	"strings"
)

// Remove replaces the entry that ref names with a tombstone, and returns it.
func (tx *Tx) Remove(kind Kind, ref string) (Entry, error) {
	var removed Entry
	_, err := tx.rewrite(kind, func(d *document, c *change) (string, error) {
		g, err := d.find(ref)
		if err != nil {
			return "", err
		}
		removed = g.versions[0]
		d.planRemoval(c, g)
		return "", nil
	})
	return removed, err
}

// RemoveAll is [Tx.Remove] for several entries, in one write: if a ref names
// nothing, none is removed. A ref may also be a range of numbers, such as "3-7".
// Both its ends must exist, and numbers between them may be missing.
func (tx *Tx) RemoveAll(kind Kind, refs []string) ([]Entry, error) {
	var removed []Entry
	_, err := tx.rewrite(kind, func(d *document, c *change) (string, error) {
		seen := map[*group]bool{}
		for _, ref := range refs {
			groups, err := d.findRange(ref)
			if err != nil {
				return "", err
			}
			for _, g := range groups {
				if !seen[g] {
					seen[g] = true
					removed = append(removed, g.versions[0])
					d.planRemoval(c, g)
				}
			}
		}
		return "", nil
	})
	if err != nil {
		return nil, err
	}
	return removed, nil
}

// RemoveIf removes each entry that fn picks, in one write. Where a merge left
// several versions of one, those that it does not pick stay.
func (tx *Tx) RemoveIf(kind Kind, fn func(Entry) bool) error {
	_, err := tx.rewrite(kind, func(d *document, c *change) (string, error) {
		for _, g := range d.groups {
			left := slices.DeleteFunc(slices.Clone(g.versions), func(e Entry) bool { return fn(e.clone()) })
			switch len(left) {
			case len(g.versions):
			case 0:
				d.planRemoval(c, g)
			case 1:
				d.edit(c, g, g.versions[0], left[0])
				c.touched = append(c.touched, g.id)
			default:
				c.delete(d.removable(g)...)
				for _, e := range left {
					c.insert(g.headings[0], entryLines(kind, e))
				}
				c.touched = append(c.touched, g.id)
			}
		}
		return "", nil
	})
	return err
}

// planRemoval replaces an entry with its tombstone.
func (d *document) planRemoval(c *change, g *group) {
	c.delete(d.removable(g)...)
	c.insert(g.headings[0], []string{tombstone(g.versions[0].N, g.id)})
	c.touched = append(c.touched, g.id)
}

// findRange returns the groups that a number, an id or a range of numbers names.
func (d *document) findRange(ref string) ([]*group, error) {
	from, to, _ := strings.Cut(ref, "-")
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	if errFirst != nil || errLast != nil {
		g, err := d.find(ref)
		return []*group{g}, err
	} else if first > last {
		return nil, errorf(ErrInvalid, "the range %d-%d runs backwards", first, last)
	}
	numbers := []int{first, last}
	for _, g := range d.groups {
		if len(g.versions) > 0 && first < g.versions[0].N && g.versions[0].N < last {
			numbers = append(numbers, g.versions[0].N)
		}
	}
	slices.Sort(numbers)
	var groups []*group
	for _, n := range numbers {
		g, err := d.find(strconv.Itoa(n))
		if err != nil {
			return nil, err
		}
		groups = append(groups, g)
	}
	return groups, nil
}

// removable returns the lines to delete with an entry. They exclude text that a person
// typed below an entry that stet wrote, or under a subheading, which may be about something else.
func (d *document) removable(g *group) []int {
	foreign := d.lines[g.headings[0]].id != ""
	return slices.DeleteFunc(slices.Clone(g.owned), func(i int) bool {
		l := d.lines[i]
		foreign = foreign || strings.HasPrefix(l.raw, "###")
		return foreign && l.kind == lineText && l.id == "" && !strings.HasPrefix(l.text, ">")
	})
}

// Withdraw deletes entries that were added by mistake, in one write. It leaves no
// tombstone, so their ids and numbers are free again. It passes over an id that is not there.
func (tx *Tx) Withdraw(kind Kind, ids ...string) error {
	_, err := tx.rewrite(kind, func(d *document, c *change) (string, error) {
		for _, g := range d.groups {
			if len(g.versions) > 0 && slices.Contains(ids, g.id) {
				c.delete(d.removable(g)...)
				c.touched = append(c.touched, g.id)
			}
		}
		return "", nil
	})
	return err
}
