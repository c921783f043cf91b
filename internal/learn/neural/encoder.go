package neural

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
)

// A workspace is the memory that one goroutine reuses from batch to batch. Its
// matrices have a row for each token, with the texts one after another, unpadded.
type workspace struct {
	state, query, key, value, attended, inner, change matrix
	scores, keyPanels, zeros                          []float32
}

// resize makes room for a batch of so many tokens.
func (w *workspace) resize(tokens int, c config) {
	rows := tokens + tileRows // a text's last tile may run past its end
	for _, m := range []*matrix{&w.state, &w.query, &w.key, &w.value, &w.attended, &w.change} {
		*m = matrix{sized(m.data, rows*c.Width), c.Width}
	}
	w.inner = matrix{sized(w.inner.data, rows*c.Inner), c.Inner}
	w.zeros = sized(w.zeros, c.MaxTokens+tileColumns)
}

// embed sets a vector for each text of the batch.
func (e *encoder) embed(w *workspace, batch [][]int32, vectors [][]float32) error {
	tokens := 0
	for _, ids := range batch {
		tokens += len(ids)
	}
	w.resize(tokens, e.config)
	if err := e.lookUp(w.state, batch); err != nil {
		return err
	}
	for _, l := range e.layers {
		l.query.apply(w.query, w.state, tokens)
		l.key.apply(w.key, w.state, tokens)
		l.value.apply(w.value, w.state, tokens)
		first := 0
		for _, ids := range batch { // in order, so that each text overwrites what the last one spilled
			e.attend(w, first, len(ids))
			first += len(ids)
		}
		l.attentionOutput.apply(w.change, w.attended, tokens)
		l.attentionNorm.addAndApply(w.state, w.change, tokens)

		l.expand.apply(w.inner, w.state, tokens)
		gelu(w.inner.data[:tokens*e.Inner])
		l.shrink.apply(w.change, w.inner, tokens)
		l.outputNorm.addAndApply(w.state, w.change, tokens)
	}
	first := 0
	for i, ids := range batch {
		vectors[i] = make([]float32, e.Width)
		if !pool(vectors[i], w.state.from(first, 0), len(ids)) {
			return errors.New("the weights are damaged")
		}
		first += len(ids)
	}
	return nil
}

// lookUp sets each token's row of state from its word and its position.
func (e *encoder) lookUp(state matrix, batch [][]int32) error {
	raw := make([]byte, 4*e.Width)
	for _, ids := range batch {
		for position, id := range ids {
			if _, err := e.words.ReadAt(raw, int64(id)*int64(len(raw))); err != nil {
				return fmt.Errorf("cannot read the vector of token %d: %w", id, err)
			}
			row := state.row(position, e.Width)
			decodeFloats(row, raw)
			add(row, e.segments)
			add(row, e.positions[position*e.Width:])
			e.inputNorm.apply(row)
		}
		state = state.from(len(ids), 0)
	}
	return nil
}

// attend sets the rows of w.attended for the text of count tokens that starts at row first.
func (e *encoder) attend(w *workspace, first, count int) {
	size, padded := e.Width/e.Heads, roundUp(count, tileColumns)
	scale := float32(1 / math.Sqrt(float64(size)))
	w.scores = sized(w.scores, roundUp(count, tileRows)*padded)
	scores := matrix{w.scores, padded}
	for head := 0; head < e.Width; head += size {
		w.keyPanels = pack(w.keyPanels, w.key.from(first, head), count, size)
		linear{size, padded, w.keyPanels, w.zeros}.apply(scores, w.query.from(first, head), count)
		for i := range count {
			softmax(scores.row(i, count), scale)
		}
		for column := head; column < head+size; column += tileColumns {
			multiply(w.attended.from(first, column), scores, w.value.from(first, column), w.zeros, count, count)
		}
	}
}

// pool sets vector to the direction of the mean of some rows, and reports whether there is one.
func pool(vector []float32, m matrix, rows int) bool {
	for i := range rows {
		add(vector, m.row(i, len(vector)))
	}
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	length := float32(math.Sqrt(squares))
	for i := range vector {
		vector[i] /= length
	}
	return length > 0 && length <= math.MaxFloat32
}

func add(to, from []float32) {
	for i, x := range from[:len(to)] {
		to[i] += x
	}
}

// A norm gives a row a mean of 0 and a variance of 1, then scales and shifts it.
type norm struct {
	scale, shift []float32
	epsilon      float32
}

func (n norm) apply(row []float32) {
	var sum, squares float64
	for _, x := range row {
		sum += float64(x)
		squares += float64(x) * float64(x)
	}
	mean := sum / float64(len(row))
	variance := max(0, squares/float64(len(row))-mean*mean)
	centre, factor := float32(mean), float32(1/math.Sqrt(variance+float64(n.epsilon)))
	scale, shift := n.scale[:len(row)], n.shift[:len(row)]
	for i, x := range row {
		row[i] = (x-centre)*factor*scale[i] + shift[i]
	}
}

func (n norm) addAndApply(state, change matrix, rows int) {
	for i := range rows {
		row := state.row(i, len(n.scale))
		add(row, change.row(i, len(row)))
		n.apply(row)
	}
}

func softmax(row []float32, scale float32) {
	largest := slices.Max(row)
	var sum float32
	for i, x := range row {
		row[i] = float32(math.Exp(float64((x - largest) * scale)))
		sum += row[i]
	}
	for i := range row {
		row[i] /= sum
	}
}

// gelu multiplies each x by the chance that a normal variable is below it. That is
// read from a table, since math.Erf would take as long as the matrix products.
func gelu(values []float32) {
	table := normalTable()
	for i, x := range values {
		at := (x + normalRange) * normalSteps
		switch {
		case at <= 0:
			values[i] = 0
		case at < 2*normalRange*normalSteps:
			step := int(at)
			values[i] = x * (table[step] + (at-float32(step))*(table[step+1]-table[step]))
		}
	}
}

const (
	normalRange = 8   // beyond this the chance is 0 or 1
	normalSteps = 256 // to a unit
)

var (
	normalOnce    sync.Once
	normalChances [2*normalRange*normalSteps + 1]float32
)

func normalTable() []float32 {
	normalOnce.Do(func() {
		for i := range normalChances {
			x := float64(i)/normalSteps - normalRange
			normalChances[i] = float32(math.Erfc(-x/math.Sqrt2) / 2)
		}
	})
	return normalChances[:]
}
