package neural

// Products are worked out in tiles of this size, which fit a processor's registers.
const (
	tileRows    = 6
	tileColumns = 16
)

// A matrix is numbers in rows that start stride apart.
type matrix struct {
	data   []float32
	stride int
}

// from returns the part of m below and to the right of a cell.
func (m matrix) from(row, column int) matrix {
	return matrix{m.data[row*m.stride+column:], m.stride}
}

func (m matrix) row(i, length int) []float32 { return m.data[i*m.stride:][:length] }

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// pack lays out the transpose of m as panels of tileColumns columns, the last
// padded with zeros, so that a tile reads its panel from start to end.
func pack(into []float32, m matrix, rows, columns int) []float32 {
	into = sized(into, roundUp(rows, tileColumns)*columns)
	clear(into[rows/tileColumns*tileColumns*columns:])
	for i := range rows {
		panel := into[i/tileColumns*tileColumns*columns+i%tileColumns:]
		for j, value := range m.row(i, columns) {
			panel[j*tileColumns] = value
		}
	}
	return into
}

// A linear maps a row of in numbers to a row of out, a multiple of tileColumns.
type linear struct {
	in, out      int
	panels, bias []float32
}

// apply maps rows of src to dst. Both need room for rows rounded up to tileRows.
func (l linear) apply(dst, src matrix, rows int) {
	for column := 0; column < l.out; column += tileColumns {
		panel := matrix{l.panels[column*l.in:], tileColumns}
		multiply(dst.from(0, column), src, panel, l.bias[column:], rows, l.in)
	}
}

// multiply sets tileColumns columns of c to a×b plus bias, where b has depth rows.
func multiply(c, a, b matrix, bias []float32, rows, depth int) {
	for row := 0; row < rows; row += tileRows {
		tile(c.from(row, 0), a.from(row, 0), b, bias, depth)
	}
}

// portableTile is tile for any processor. It keeps eight sums going at a time.
func portableTile(c, a, b matrix, bias []float32, depth int) {
	for i := 0; i < tileRows; i += 2 {
		upper, lower := a.row(i, depth), a.row(i+1, depth)
		for j := 0; j < tileColumns; j += 4 {
			u0, u1, u2, u3 := bias[j], bias[j+1], bias[j+2], bias[j+3]
			l0, l1, l2, l3 := u0, u1, u2, u3
			for k, u := range upper {
				at := k*b.stride + j
				w, l := b.data[at:at+4:at+4], lower[k]
				u0, u1, u2, u3 = u0+u*w[0], u1+u*w[1], u2+u*w[2], u3+u*w[3]
				l0, l1, l2, l3 = l0+l*w[0], l1+l*w[1], l2+l*w[2], l3+l*w[3]
			}
			copy(c.from(i, j).data, []float32{u0, u1, u2, u3})
			copy(c.from(i+1, j).data, []float32{l0, l1, l2, l3})
		}
	}
}
