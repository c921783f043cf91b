package ops

// A LeaveReason says why an import leaves a unit where it is.
type LeaveReason struct {
	Kind LeaveKind // what code asks about
	Text string    // what the person reads
}

// A LeaveKind marks a reason that is treated specially. It is zero for any other.
type LeaveKind int

// The reasons that are treated specially.
const (
	LeftNoScope LeaveKind = iota + 1
	leftNoRoom
	leftByBrain
	leftEditedBoth
)

var (
	whyNoScope    = LeaveReason{LeftNoScope, "no scope"}
	whyNoRoom     = LeaveReason{leftNoRoom, "a delivery has no room for it"}
	whyBrainLeft  = LeaveReason{leftByBrain, "the Brain would leave it"}
	whyEditedBoth = LeaveReason{leftEditedBoth, "both the source and its rule were changed"}
	whyHave       = LeaveReason{Text: "already a rule"}
	whyYouLeft    = LeaveReason{Text: "you left it"}
)
