package rule

// FaultKind is one named cause of a reject.
type FaultKind struct {
	Name        string `json:"name"`
	Explanation string `json:"explanation"`
}

var faultKinds []FaultKind

// FaultKinds returns every kind of fault.
func FaultKinds() []FaultKind { return faultKinds }

func fault(name, explanation string) string {
	faultKinds = append(faultKinds, FaultKind{name, explanation})
	return name
}

// The kinds of fault.
var (
	FaultUnreadable       = fault("unreadable", "No response could be read from this piece of the input.")
	FaultProviderError    = fault("provider-error", "The provider returned an error in place of a reply.")
	FaultRefusal          = fault("refusal", "The model refused, or a filter withheld its reply.")
	FaultEmpty            = fault("empty", "The response holds no text.")
	FaultNoJSON           = fault("no-json", "The response holds text, but no answer in JSON.")
	FaultLimit            = fault("limit", "The response is past one of seam's limits.")
	FaultCutOff           = fault("cut-off", "The response ends before the answer does.")
	FaultLeftOutData      = fault("left-out-data", "An ellipsis or a comment stands for data.")
	FaultRivalAnswers     = fault("rival-answers", "The text holds more than one answer.")
	FaultConflictingKey   = fault("conflicting-key", "One key has different values.")
	FaultMissingValue     = fault("missing-value", "A key has no value, or a list has a gap.")
	FaultExpression       = fault("expression", "A sum, a call or a placeholder stands for a value.")
	FaultSyntax           = fault("syntax", "The text is broken in a way that no rule can read.")
	FaultEncoding         = fault("encoding", "The answer holds half a character, or bytes that are not UTF-8.")
	FaultAmbiguousQuote   = fault("ambiguous-quote", "A quote could end its string or belong to it.")
	FaultAmbiguousBracket = fault("ambiguous-bracket", "The brackets can be mended in several ways.")
	FaultAmbiguousEscape  = fault("ambiguous-escape", "A backslash could be text or start an escape.")
	FaultAmbiguousAmount  = fault("ambiguous-amount", "A number has two readings.")
	FaultAmbiguousDate    = fault("ambiguous-date", "A date has two readings.")
	FaultCurrency         = fault("currency", "An amount's currency contradicts the one named beside it.")
	FaultRuleOff          = fault("rule-off", "The repair needs a rule that is turned off.")
	FaultType             = fault("type", "A value is not of the type that the schema wants.")
	FaultEnum             = fault("enum", "A value is not one of those that the schema allows.")
	FaultRequired         = fault("required", "A required key is missing.")
	FaultUnknownKey       = fault("unknown-key", "The schema forbids a key.")
	FaultFormat           = fault("format", "A string does not have the schema's format.")
	FaultPattern          = fault("pattern", "A string does not match the schema's pattern.")
	FaultRange            = fault("range", "A number is outside the schema's bounds.")
	FaultLength           = fault("length", "A string, list or object is too long or too short.")
	FaultUnique           = fault("unique", "A list repeats an item where the schema forbids it.")
	FaultUnion            = fault("union", "A value fits none of the schema's alternatives, or more than one.")
	FaultSchema           = fault("schema", "A value breaks another of the schema's keywords.")
)
