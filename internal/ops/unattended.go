package ops

import (
	"errors"
	"fmt"
	"os"
	"strconv"
)

// unattendedVariable is set where no person will ever see the queue, as in a cloud agent's container.
const unattendedVariable = "STET_UNATTENDED"

const nobodyHere = "nobody can answer here (" + unattendedVariable + " is set)"

func unattended() bool {
	value := os.Getenv(unattendedVariable)
	set, err := strconv.ParseBool(value) // a workflow's expression gives "false"
	return set || err != nil && value != ""
}

// CheckAttended refuses a question that nobody would answer, since its claim would never end.
func CheckAttended() error {
	if !unattended() {
		return nil
	}
	return errors.New("not asked, and nothing is claimed: " + nobodyHere + ". Go on with the variant that fits the rules and is easiest to change. " +
		"In your final message or pull request, give the question, the variants and the one that you took")
}

// cannotAwait is the answer to waiting for what nobody will settle.
func cannotAwait(id string) error {
	return fmt.Errorf("%s is still open, and %s. Do not wait: leave any paths that it claims alone, and name it in your final message or pull request", id, nobodyHere)
}

// passOnProposal follows a proposal that nobody will see.
const passOnProposal = " Nobody sees the queue here, so put this rule and its globs in your final message or pull request."
