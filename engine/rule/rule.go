// Package rule lists the kinds of defect that the engine knows. The commands, the console
// and the reference page all come from this list, which no importer can change. It imports
// nothing of seam.
package rule

import (
	"slices"
	"sync"
)

// Stage is the part of the work that a rule belongs to.
type Stage string

// The stages, in the order in which they run.
const (
	// Extraction finds the answer in the text around it.
	Extraction Stage = "extraction"
	// Syntax turns the answer into strict JSON.
	Syntax Stage = "syntax"
	// Coercion gives values the type and spelling that the schema wants.
	Coercion Stage = "coercion"
)

// Rule is one named kind of defect.
type Rule struct {
	Name        string `json:"name"`
	Stage       Stage  `json:"stage"`
	Explanation string `json:"explanation"`
	// Suggests marks a rule that takes a guess, and so repairs only when it is trusted.
	Suggests bool `json:"suggests"`
	// Example is a response on which the rule fires under Schema, and Repaired is what it becomes.
	Example  string `json:"example"`
	Schema   string `json:"schema,omitempty"`
	Repaired string `json:"repaired"`
}

var byID = sync.OnceValue(func() map[ID]*Rule {
	rules := make(map[ID]*Rule, len(all))
	for i := range all {
		rules[ID(all[i].Name)] = &all[i]
	}
	return rules
})

// All returns every rule, by stage, with the suggesting rules last.
func All() []Rule { return slices.Clone(all) }

// Named returns the rule of that name.
func Named(name string) (Rule, bool) {
	if r := byID()[ID(name)]; r != nil {
		return *r, true
	}
	return Rule{}, false
}

// Suggests reports whether the rule takes a guess.
func (id ID) Suggests() bool {
	r := byID()[id]
	return r != nil && r.Suggests
}

type example struct{ response, schema, repaired string }

func repairs(stage Stage, id ID, explanation string, e example) Rule {
	return Rule{Name: string(id), Stage: stage, Explanation: explanation, Example: e.response, Schema: e.schema, Repaired: e.repaired}
}

func suggests(stage Stage, id ID, explanation string, e example) Rule {
	r := repairs(stage, id, explanation, e)
	r.Suggests = true
	return r
}

// objectWith returns the schema of an object with one required key.
func objectWith(key, schema string) string {
	return `{"type":"object","properties":{"` + key + `":` + schema + `},"required":["` + key + `"]}`
}

// ID is the name of a rule. The empty ID is no rule.
type ID string

// The rules that find the answer.
const (
	CodeFence      ID = "code-fence"
	Prose          ID = "prose"
	ReasoningBlock ID = "reasoning-block"
	MarkupTag      ID = "markup-tag"
	ChatToken      ID = "chat-token"
	EchoedPrompt   ID = "echoed-prompt"
	FalseStart     ID = "false-start"
	RepeatedAnswer ID = "repeated-answer"
	ObjectSequence ID = "object-sequence"
	DoubleEncoded  ID = "double-encoded"
	PrintedReply   ID = "printed-reply"
)

// The rules that reach strict JSON.
const (
	TrailingComma        ID = "trailing-comma"
	ExtraComma           ID = "extra-comma"
	MissingComma         ID = "missing-comma"
	MissingColon         ID = "missing-colon"
	WrongSeparator       ID = "wrong-separator"
	SingleQuotes         ID = "single-quotes"
	CurlyQuotes          ID = "curly-quotes"
	BareKey              ID = "bare-key"
	BareText             ID = "bare-text"
	MissingQuote         ID = "missing-quote"
	InnerQuotes          ID = "inner-quotes"
	RawControl           ID = "raw-control"
	InvalidEscape        ID = "invalid-escape"
	NeedlessEscape       ID = "needless-escape"
	LostBackslash        ID = "lost-backslash"
	Comment              ID = "comment"
	PythonLiteral        ID = "python-literal"
	JSLiteral            ID = "js-literal"
	NumberSpelling       ID = "number-spelling"
	JoinedStrings        ID = "joined-strings"
	EscapedJSON          ID = "escaped-json"
	FullWidthPunctuation ID = "full-width-punctuation"
	InvisibleCharacter   ID = "invisible-character"
	BlockQuote           ID = "block-quote"
	StrayMarkup          ID = "stray-markup"
	CallSyntax           ID = "call-syntax"
	DoubledBraces        ID = "doubled-braces"
	WrongBracket         ID = "wrong-bracket"
	ExtraBracket         ID = "extra-bracket"
	MissingBracket       ID = "missing-bracket"
	RepeatedKey          ID = "repeated-key"
)

// The rules that follow the schema.
const (
	QuotedNumber    ID = "quoted-number"
	FormattedAmount ID = "formatted-amount"
	NumberForString ID = "number-for-string"
	BooleanSpelling ID = "boolean-spelling"
	QuotedNull      ID = "quoted-null"
	EnumSpelling    ID = "enum-spelling"
	KeySpelling     ID = "key-spelling"
	DateSpelling    ID = "date-spelling"
	PaddedString    ID = "padded-string"
	MissingList     ID = "missing-list"
	SingleItemList  ID = "single-item-list"
	StringifiedJSON ID = "stringified-json"
	WrapperKey      ID = "wrapper-key"
	MissingWrapper  ID = "missing-wrapper"
	Envelope        ID = "envelope"
	OptionalNull    ID = "optional-null"
)

// The rules that take a guess.
const (
	RivalAnswers      ID = "rival-answers"
	ListInProse       ID = "list-in-prose"
	DisownedAnswer    ID = "disowned-answer"
	UnclosedReasoning ID = "unclosed-reasoning"
	CutOff            ID = "cut-off"
	LeftOutData       ID = "left-out-data"
	MissingValue      ID = "missing-value"
	ConflictingKey    ID = "conflicting-key"
	AmbiguousQuote    ID = "ambiguous-quote"
	AmbiguousBracket  ID = "ambiguous-bracket"
	AmbiguousEscape   ID = "ambiguous-escape"
	AmbiguousAmount   ID = "ambiguous-amount"
	AmbiguousDate     ID = "ambiguous-date"
	PartialDate       ID = "partial-date"
	Arithmetic        ID = "arithmetic"
	Unit              ID = "unit"
	SeveralNumbers    ID = "several-numbers"
	NearMiss          ID = "near-miss"
	OtherMember       ID = "other-member"
	UnknownKey        ID = "unknown-key"
	MisplacedKey      ID = "misplaced-key"
	NoValue           ID = "no-value"
	FaultyItems       ID = "faulty-items"
	UnlikelyValue     ID = "unlikely-value"
	WrongType         ID = "wrong-type"
)
