package engine

// Response is a model's raw text, with what is known of how it ended.
type Response struct {
	Text string
	Stop Stop
	// Detail is the provider's own account of a refusal or an error, or the reason that
	// the input could not be read.
	Detail string
}

// Stop is why a response ended. Package reply derives it from providers' stop reasons.
// The numbers are stored, so they never change.
type Stop uint8

// The ways in which a response can end.
const (
	// StopUnknown means that only the text can show whether the model finished.
	StopUnknown Stop = iota
	// StopFinished means that the model chose to end.
	StopFinished
	// StopLimit means that a token limit ended it. A complete value is judged as usual.
	StopLimit
	// StopCutOff means that it is cut off however well formed it looks: a tool call that
	// the provider parsed under a limit, or a stream without its end marker.
	StopCutOff
	// StopRefused means that the model refused, or that a filter withheld the reply.
	StopRefused
	// StopError means that the provider reported an error.
	StopError
	// StopUnreadable means that Text is a piece of input in which no response was found.
	StopUnreadable
	// StopTooLarge means that the reader gave up at MaxResponseBytes. Text is the start of it.
	StopTooLarge
)

// MaxResponseBytes is the size of the largest response that is judged.
const MaxResponseBytes = 16 << 20
