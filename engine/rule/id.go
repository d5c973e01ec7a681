package rule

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
