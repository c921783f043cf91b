package demo

import (
	"encoding/binary"
	"math"
)

const (
	sampleRate = 22050
	seconds    = 3 // for every sound, so that flipping between them keeps its place
)

// A partial is one of the sine waves that make up a struck note.
type partial struct {
	ratio float64 // to the note's pitch
	gain  float64
	decay float64 // seconds to fall to 1/e
}

// A strike is a note, some seconds into a sound.
type strike struct{ at, hertz float64 }

// bell has a bell's hum, minor third and fifth, and a near-unison that makes it shimmer.
func bell() []byte {
	return wav(play(
		[]partial{{0.5, 0.3, 0.9}, {1, 1, 0.7}, {1.004, 0.35, 0.7}, {1.19, 0.3, 0.45}, {1.5, 0.2, 0.35}, {2, 0.5, 0.3}, {3.01, 0.15, 0.12}, {4.1, 0.08, 0.06}},
		[]strike{{0.05, 784}, {0.5, 784}},
	))
}

// marimba climbs a D major chord and turns back, on bars with overtones at 4 and 10 times the pitch.
func marimba() []byte {
	return wav(play(
		[]partial{{1, 1, 0.3}, {4, 0.3, 0.06}, {10, 0.05, 0.015}},
		[]strike{{0.05, 293.66}, {0.23, 369.99}, {0.41, 440}, {0.59, 587.33}, {0.95, 659.26}, {1.13, 587.33}, {1.49, 440}, {1.49, 293.66}},
	))
}

// play mixes the strikes. Every sound gets the same power, since the louder of two tends to win.
func play(voice []partial, strikes []strike) []int16 {
	const attack, fade, rms = 0.003, 0.4, 0.11
	mix := make([]float64, seconds*sampleRate)
	var energy float64
	for i := range mix {
		now := float64(i) / sampleRate
		for _, s := range strikes {
			t := now - s.at
			if t < 0 {
				continue
			}
			for _, p := range voice {
				mix[i] += min(t/attack, 1) * p.gain * math.Exp(-t/p.decay) * math.Sin(2*math.Pi*s.hertz*p.ratio*t)
			}
		}
		mix[i] *= min((seconds-now)/fade, 1)
		energy += mix[i] * mix[i]
	}
	gain := math.MaxInt16 * rms / math.Sqrt(energy/float64(len(mix)))
	samples := make([]int16, len(mix))
	for i, v := range mix {
		samples[i] = int16(max(-math.MaxInt16, min(v*gain, math.MaxInt16)))
	}
	return samples
}

// wav encodes mono 16-bit PCM.
func wav(samples []int16) []byte {
	le, size := binary.LittleEndian, uint32(2*len(samples))
	b := le.AppendUint32([]byte("RIFF"), 36+size)
	b = le.AppendUint32(append(b, "WAVEfmt "...), 16)
	b = le.AppendUint16(b, 1) // PCM
	b = le.AppendUint16(b, 1) // channels
	b = le.AppendUint32(b, sampleRate)
	b = le.AppendUint32(b, 2*sampleRate) // bytes a second
	b = le.AppendUint16(b, 2)            // bytes a frame
	b = le.AppendUint16(b, 16)           // bits a sample
	b = le.AppendUint32(append(b, "data"...), size)
	for _, s := range samples {
		b = le.AppendUint16(b, uint16(s))
	}
	return b
}
