package files

import (
	"sort"
	"strings"
)

// A nameIndex finds files and directories by any three bytes in a row of their
// names, for globs such as **/*.proto that have no fixed directory to start from.
type nameIndex struct {
	nodes []node // in the order of their first paths
	// The nodes of bucket b are members[starts[b]:starts[b+1]], and hold weights[b] paths.
	starts, members []int32
	weights         []int
}

// A node is a file or a directory.
type node struct {
	name string
	span
}

const bucketBits = 16

func indexNames(paths []string) *nameIndex {
	n := &nameIndex{nodes: make([]node, 0, len(paths)+len(paths)/8), starts: make([]int32, 1<<bucketBits+1), weights: make([]int, 1<<bucketBits)}
	var open []int // the nodes of the path before, outermost first
	for i, path := range paths {
		depth := 0
		for name := range strings.SplitSeq(path, "/") {
			if depth >= len(open) || n.nodes[open[depth]].name != name {
				open = append(open[:depth], len(n.nodes))
				n.nodes = append(n.nodes, node{name, span{from: int32(i)}})
			}
			n.nodes[open[depth]].to = int32(i + 1)
			depth++
		}
		open = open[:depth]
	}

	each := func(visit func(id int, bucket uint32)) {
		var padded []byte
		for id := len(n.nodes) - 1; id >= 0; id-- {
			padded = append(append(append(padded[:0], '/'), n.nodes[id].name...), '/')
			for i := 0; i+3 <= len(padded); i++ {
				visit(id, bucket(padded[i:]))
			}
		}
	}
	each(func(id int, b uint32) { n.starts[b]++; n.weights[b] += n.nodes[id].size() })
	for b := 1; b < len(n.starts); b++ {
		n.starts[b] += n.starts[b-1]
	}
	n.members = make([]int32, n.starts[len(n.starts)-1])
	each(func(id int, b uint32) { n.starts[b]--; n.members[n.starts[b]] = int32(id) })
	return n
}

func bucket[T string | []byte](s T) uint32 {
	return (uint32(s[0])<<16 | uint32(s[1])<<8 | uint32(s[2])) * 2654435761 >> (32 - bucketBits)
}

// find returns the nodes in a directory that have the rarest of pieces in their
// names. It reports false if no piece is long enough to look up.
func (n *nameIndex) find(pieces []string, within span) (spans []span, ok bool) {
	var piece string
	var rarest uint32
	for _, p := range pieces {
		for i := 0; i+3 <= len(p); i++ {
			if b := bucket(p[i:]); piece == "" || n.weights[b] < n.weights[rarest] {
				piece, rarest = p, b
			}
		}
	}
	if piece == "" {
		return nil, false
	}
	members := n.members[n.starts[rarest]:n.starts[rarest+1]]
	first := sort.Search(len(members), func(i int) bool { return n.nodes[members[i]].from >= within.from })
	text, atStart := strings.CutPrefix(piece, "/")
	text, atEnd := strings.CutSuffix(text, "/")
	for _, id := range members[first:] {
		node := n.nodes[id]
		if node.from >= within.to {
			break
		}
		if (!atStart || strings.HasPrefix(node.name, text)) && (!atEnd || strings.HasSuffix(node.name, text)) && strings.Contains(node.name, text) {
			spans = append(spans, span{node.from, min(node.to, within.to)})
		}
	}
	return spans, true
}
