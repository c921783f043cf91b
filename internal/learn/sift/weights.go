package sift

import (
	_ "embed" // for the weights
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"sync"
)

// weightsFile is written by the command in the folder fit.
//
//go:embed weights.bin
var weightsFile string

// A Model is the weights of a logistic regression over [Features].
type Model []float32

func (m Model) odds(f Features) float64 {
	sum := f.Prior
	for i, index := range f.Indexes {
		sum += float64(m[index] * f.Values[i])
	}
	return sum
}

// Weights are a model for words alone, and one for words with the vectors of a certain encoder.
type Weights struct {
	Words, Both Model
	Encoder     string // its id
}

// ModelSize returns how many weights a model has, with vectors of some length.
func ModelSize(dimensions int) int { return vectorStart + dimensions }

// weightUnit is the step in which weights are stored, two bytes each, after a line with the encoder's id.
const weightUnit = 1.0 / 1024

// Encode returns the contents of weights.bin.
func (w Weights) Encode() []byte {
	data := []byte(w.Encoder + "\n")
	for _, model := range []Model{w.Words, w.Both} {
		for _, x := range model {
			data = binary.LittleEndian.AppendUint16(data, uint16(int16(math.Round(float64(x)/weightUnit))))
		}
	}
	return data
}

func decodeWeights(text string) (Weights, error) {
	encoder, data, _ := strings.Cut(text, "\n")
	if len(data) < 4*vectorStart {
		return Weights{}, errors.New("weights.bin is too short for these features; fit it again")
	}
	all := make(Model, len(data)/2)
	for i := range all {
		all[i] = float32(int16(uint16(data[2*i])|uint16(data[2*i+1])<<8)) * weightUnit
	}
	return Weights{all[:vectorStart], all[vectorStart:], encoder}, nil
}

var fitted = sync.OnceValue(func() Weights {
	w, err := decodeWeights(weightsFile)
	if err != nil {
		panic(err) // it is part of the program
	}
	return w
})
