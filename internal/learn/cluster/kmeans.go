package cluster

import (
	"context"
	"slices"
)

const (
	minMembers    = 4
	maxCategories = 40
	maxSeeds      = 120
	maxCandidates = 1000
	rounds        = 8

	seedCosine    = 0.37 // cosine between two texts that may share a habit
	memberCosine  = 0.42 // between a centre and its member
	oneTermCosine = 0.7  // the same, when they have only one term in common
	mergeCosine   = 0.72 // between two centres that are one habit
	minCoherence  = 0.3  // between two members, on average
	exampleCosine = 0.8  // between a small category's centre and its best members
	coreShare     = 0.3  // of the members must use a term for it to be in their centre
)

// kmeans is spherical k-means that leaves out the points far from every centre.
type kmeans struct {
	points  []Vector // in random order
	size    int      // axes
	minSize int      // members of a category
}

// fit returns the centres, the largest category first.
func fit(ctx context.Context, points []Vector, size int) ([]Vector, error) {
	// Chance alone gathers more in a larger sample.
	k := kmeans{points, size, max(minMembers, len(points)/300)}
	groups := k.seeds(ctx)
	for range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		groups = k.merge(k.assign(groups))
		groups = slices.DeleteFunc(groups, func(g []int) bool { return len(g) < k.minSize-1 })
	}
	// Judge the very centres that are frozen. Dropping one only adds to the others.
	var centres []Vector
	members := k.assign(groups)
	for _, i := range largestFirst(members) {
		if c := k.centre(groups[i]); len(centres) < maxCategories && k.isHabit(members[i], c) {
			centres = append(centres, c)
		}
	}
	return centres, nil
}

// isHabit reports whether a group is large and coherent enough to be a category. A few texts often
// share a topic by chance, so a small group also needs two members very close to its centre.
func (k kmeans) isHabit(members []int, centre Vector) bool {
	if len(members) < k.minSize || k.coherence(members) < minCoherence {
		return false
	}
	dense, examples := centre.dense(k.size), 0
	for _, i := range members {
		if k.points[i].dot(dense) >= exampleCosine {
			examples++
		}
	}
	return examples >= 2 || len(members) >= max(2*k.minSize, len(k.points)/50)
}

func largestFirst(groups [][]int) []int {
	order := make([]int, len(groups))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(groups[b]) - len(groups[a]) })
	return order
}

// seeds returns the first groups: the largest neighbourhoods that do not overlap. So the data decides
// K.
func (k kmeans) seeds(ctx context.Context) [][]int {
	var neighbourhoods, groups [][]int
	for _, p := range k.points[:min(len(k.points), maxCandidates)] {
		if ctx.Err() != nil {
			return nil
		}
		var neighbours []int
		dense := p.dense(k.size)
		for i, q := range k.points {
			if q.dot(dense) >= seedCosine {
				neighbours = append(neighbours, i)
			}
		}
		neighbourhoods = append(neighbourhoods, neighbours)
	}
	taken := make([]bool, len(k.points))
	for _, i := range largestFirst(neighbourhoods) {
		if taken[i] || len(groups) == maxSeeds {
			continue
		}
		free := slices.DeleteFunc(neighbourhoods[i], func(j int) bool { return taken[j] })
		if len(free) >= k.minSize-1 {
			groups = append(groups, free)
			for _, j := range free {
				taken[j] = true
			}
		}
	}
	return groups
}

// sum adds a group's points, and counts those that use each axis.
func (k kmeans) sum(group []int) (sum []float32, users []int) {
	sum = make([]float32, k.size)
	users = make([]int, k.size)
	for _, i := range group {
		p := k.points[i]
		for j, x := range p.Values {
			sum[p.axis(j)] += x
			users[p.axis(j)]++
		}
	}
	return sum, users
}

// centre is the direction of what a group has in common.
func (k kmeans) centre(group []int) Vector {
	sum, users := k.sum(group)
	c := Vector{Values: sum}
	if k.points[group[0]].IDs != nil {
		c.Values = nil
		for axis, n := range users {
			if n >= 2 && float64(n) >= coreShare*float64(len(group)) {
				c.IDs = append(c.IDs, uint32(axis))
				c.Values = append(c.Values, sum[axis])
			}
		}
	}
	scale(c.Values, norm(c.Values))
	return c
}

// coherence is the mean cosine between two different members.
func (k kmeans) coherence(group []int) float64 {
	sum, _ := k.sum(group)
	total := norm(sum) * norm(sum)
	for _, i := range group {
		length := norm(k.points[i].Values)
		total -= length * length
	}
	return total / float64(len(group)*(len(group)-1))
}

// assign returns the points that are nearest to each group's centre.
func (k kmeans) assign(groups [][]int) [][]int {
	centres := make([][]float32, len(groups))
	for i, g := range groups {
		centres[i] = k.centre(g).dense(k.size)
	}
	next := make([][]int, len(groups))
	for i, p := range k.points {
		if m := nearest(p, centres); m.Category >= 0 {
			next[m.Category] = append(next[m.Category], i)
		}
	}
	return next
}

// merge folds each group into a larger one whose centre overlaps its own.
func (k kmeans) merge(groups [][]int) [][]int {
	var merged [][]int
	var centres [][]float32
	for _, i := range largestFirst(groups) {
		if len(groups[i]) == 0 {
			break
		}
		c := k.centre(groups[i])
		if j := slices.IndexFunc(centres, func(dense []float32) bool { return c.dot(dense) >= mergeCosine }); j >= 0 {
			merged[j] = append(merged[j], groups[i]...)
		} else {
			merged = append(merged, groups[i])
			centres = append(centres, c.dense(k.size))
		}
	}
	return merged
}

// nearest returns the closest centre that p is close enough to join.
func nearest(p Vector, centres [][]float32) Member {
	best := Member{Category: -1}
	for i, c := range centres {
		if cos := p.dot(c); cos >= memberCosine && cos > best.Closeness && (cos >= oneTermCosine || sharesPhrase(p, c)) {
			best = Member{Category: i, Closeness: min(cos, 1)}
		}
	}
	return best
}

// sharesPhrase reports whether p has more in common with a centre than one word.
func sharesPhrase(p Vector, centre []float32) bool {
	if p.IDs == nil {
		return true
	}
	var sum, most float32
	for i, axis := range p.IDs {
		x := p.Values[i] * centre[axis]
		sum += x
		most = max(most, x)
	}
	return most < 0.75*sum
}
