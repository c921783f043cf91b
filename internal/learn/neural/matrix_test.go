package neural

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "stet/internal/testing/seeded"
)

func noise(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = 2*random.Float32() - 1
	}
	return values
}

// Both tiles give the product by its definition, and leave the cells beside it alone.
func TestTiles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		depth := rapid.IntRange(1, 70).Draw(t, "depth")
		filled := func(rows, columns int) matrix {
			stride := columns + random.IntN(5)
			return matrix{noise(random, rows*stride), stride}
		}
		a, b, before := filled(tileRows, depth), filled(depth, tileColumns), filled(tileRows+1, tileColumns)
		bias := noise(random, tileColumns)
		want := slices.Clone(before.data)
		for i := range tileRows {
			for j, sum := range bias {
				for k := range depth {
					sum += a.data[i*a.stride+k] * b.data[k*b.stride+j]
				}
				want[i*before.stride+j] = sum
			}
		}
		for name, run := range map[string]func(c, a, b matrix, bias []float32, depth int){"tile": tile, "portableTile": portableTile} {
			c := matrix{slices.Clone(before.data), before.stride}
			run(c, a, b, bias, depth)
			if !slices.EqualFunc(c.data, want, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-4 }) {
				t.Fatalf("%s gave %v, want %v", name, c.data, want)
			}
		}
	})
}

func TestGELUIsCloseToItsDefinition(t *testing.T) {
	for x := -12.0; x <= 12; x += 1.0 / 1000 {
		got := []float32{float32(x)}
		gelu(got)
		if want := x * (1 + math.Erf(x/math.Sqrt2)) / 2; math.Abs(float64(got[0])-want) > 1e-5 {
			t.Fatalf("gelu(%v) = %v, want %v", x, got[0], want)
		}
	}
}

// BenchmarkProduct times the model's largest product, for one batch.
func BenchmarkProduct(b *testing.B) {
	const in, out = 384, 1536
	random, rows := rand.New(rand.NewPCG(1, 1)), roundUp(batchTokens, tileRows)
	l := linear{in, out, noise(random, in*out), noise(random, out)}
	src, dst := matrix{noise(random, rows*in), in}, matrix{make([]float32, rows*out), out}
	for b.Loop() {
		l.apply(dst, src, rows)
	}
	b.ReportMetric(float64(2*rows*in*out*b.N)/float64(b.Elapsed()), "GFLOPS")
}
