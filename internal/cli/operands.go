package cli

import (
	"strings"

	"stet/internal/brain"
)

// The operands that several commands share.
var (
	noValue        = operand{} // for a flag that is a switch
	textOperand    = operand{name: "TEXT"}
	wordsOperand   = operand{name: "WORDS"}
	nameOperand    = operand{name: "NAME"}
	numberOperand  = operand{name: "N"}
	secondsOperand = operand{name: "SECONDS"}
	tokensOperand  = operand{name: "TOKENS"}
	gitRefOperand  = operand{name: "REF"}
	fileOperand    = operand{name: "FILE", complete: fileNames}
	pathOperand    = operand{name: "PATH", complete: fileNames}
	dirOperand     = operand{name: "DIR", complete: fileNames}
	globOperand    = operand{name: "GLOB", complete: fileNames}
	commandOperand = operand{name: "COMMAND", complete: fileNames}
	tagOperand     = operand{name: "TAG", complete: ruleTags}
	brainOperand   = oneOf(append(brain.Names(), "none")...)
)

// oneOf is an operand that is one of a few words.
func oneOf(words ...string) operand {
	return operand{name: strings.Join(words, "|"), complete: func([]string, string) []candidate { return wordsOf(words...) }}
}
