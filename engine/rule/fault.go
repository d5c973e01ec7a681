package rule

import "slices"

// The kinds of fault.
const (
	FaultUnreadable       = "unreadable"
	FaultProviderError    = "provider-error"
	FaultRefusal          = "refusal"
	FaultEmpty            = "empty"
	FaultNoJSON           = "no-json"
	FaultLimit            = "limit"
	FaultCutOff           = "cut-off"
	FaultLeftOutData      = "left-out-data"
	FaultRivalAnswers     = "rival-answers"
	FaultDisowned         = "disowned"
	FaultPlaceholder      = "placeholder"
	FaultLeakedMarkup     = "leaked-markup"
	FaultConflictingKey   = "conflicting-key"
	FaultMissingValue     = "missing-value"
	FaultExpression       = "expression"
	FaultSyntax           = "syntax"
	FaultEncoding         = "encoding"
	FaultAmbiguousQuote   = "ambiguous-quote"
	FaultAmbiguousBracket = "ambiguous-bracket"
	FaultAmbiguousEscape  = "ambiguous-escape"
	FaultAmbiguousAmount  = "ambiguous-amount"
	FaultAmbiguousDate    = "ambiguous-date"
	FaultCurrency         = "currency"
	FaultRuleOff          = "rule-off"
	FaultType             = "type"
	FaultEnum             = "enum"
	FaultRequired         = "required"
	FaultUnknownKey       = "unknown-key"
	FaultFormat           = "format"
	FaultPattern          = "pattern"
	FaultRange            = "range"
	FaultLength           = "length"
	FaultUnique           = "unique"
	FaultUnion            = "union"
	FaultSchema           = "schema"
	FaultValidator        = "validator"
)

// FaultKind is one named cause of a reject.
type FaultKind struct {
	Name        string `json:"name"`
	Explanation string `json:"explanation"`
}

// FaultKinds returns every kind of fault.
func FaultKinds() []FaultKind { return slices.Clone(faultKinds) }

var faultKinds = []FaultKind{
	{FaultUnreadable, "No response could be read from this piece of the input."},
	{FaultProviderError, "The provider returned an error in place of a reply."},
	{FaultRefusal, "The model refused, or a filter withheld its reply."},
	{FaultEmpty, "The response holds no text."},
	{FaultNoJSON, "The response holds text, but no answer in JSON."},
	{FaultLimit, "The response is past one of seam's limits."},
	{FaultCutOff, "The response ends before the answer does."},
	{FaultLeftOutData, "An ellipsis or a comment stands for data, or the prose says that there is more."},
	{FaultRivalAnswers, "The text holds more than one answer."},
	{FaultDisowned, "The value is given as an example, is taken back, or belongs to a prompt or a program."},
	{FaultPlaceholder, "The value is the schema, or a form that was not filled in."},
	{FaultLeakedMarkup, "A string holds a chat template's markup, or has swallowed another member."},
	{FaultConflictingKey, "One key has different values."},
	{FaultMissingValue, "A key has no value, or a list has a gap."},
	{FaultExpression, "A sum, a call or a placeholder stands for a value."},
	{FaultSyntax, "The text is broken in a way that no rule can read."},
	{FaultEncoding, "The answer holds half a character, a control character in place of a letter, or bytes that are not UTF-8."},
	{FaultAmbiguousQuote, "A quote could end its string or belong to it."},
	{FaultAmbiguousBracket, "The brackets can be mended in several ways."},
	{FaultAmbiguousEscape, "A backslash could be text or start an escape."},
	{FaultAmbiguousAmount, "A number has two readings."},
	{FaultAmbiguousDate, "A date has two readings."},
	{FaultCurrency, "An amount's currency contradicts the one named beside it."},
	{FaultRuleOff, "The repair needs a rule that is turned off."},
	{FaultType, "A value is not of the type that the schema wants."},
	{FaultEnum, "A value is not one of those that the schema allows."},
	{FaultRequired, "A required key is missing."},
	{FaultUnknownKey, "The schema forbids a key."},
	{FaultFormat, "A string does not have the schema's format."},
	{FaultPattern, "A string does not match the schema's pattern."},
	{FaultRange, "A number is outside the schema's bounds."},
	{FaultLength, "A string, list or object is too long or too short."},
	{FaultUnique, "A list repeats an item where the schema forbids it."},
	{FaultUnion, "A value fits none of the schema's alternatives, or more than one."},
	{FaultSchema, "A value breaks another of the schema's keywords."},
	{FaultValidator, "The value fits the schema, but a validator of its Python class refused it."},
}

// Reach is how much of a reading a fault puts in doubt. The stage that raises a fault says so,
// since one kind can reach further in one place than in another. The numbers are stored.
type Reach uint8

// The reaches, the widest first. A fault that names none has the widest.
const (
	// ReachReading means that any part of the reading may not be what the model meant.
	ReachReading Reach = iota
	// ReachRest means that what was read is sound, but that more of the answer is missing.
	ReachRest
	// ReachValue means that the value at the fault's path may be misread, and nothing around it.
	ReachValue
	// ReachSchema means that the value was read for certain, and that the schema does not allow it.
	// Validation raises such a fault again for as long as it stands.
	ReachSchema
)

// IsLocal reports whether a new value at the fault's path leaves nothing of the fault.
func (r Reach) IsLocal() bool { return r == ReachValue || r == ReachSchema }
