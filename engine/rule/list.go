package rule

const (
	aNumber  = `{"type":"number"}`
	aString  = `{"type":"string"}`
	aDate    = `{"type":"string","format":"date"}`
	someTags = `{"type":"array","items":{"type":"string"}}`
)

// The rules that find the answer.
var (
	CodeFence = repairs(Extraction, "code-fence",
		"A Markdown code fence stands around the answer.",
		example{"```json\n{\"total\": 12}\n```", "", `{"total":12}`})
	Prose = repairs(Extraction, "prose",
		"Text that is not the answer stands before or after it.",
		example{`Here it is: {"total": 12}`, "", `{"total":12}`})
	ReasoningBlock = repairs(Extraction, "reasoning-block",
		"The model's reasoning stands beside the answer. A draft inside it is never the answer.",
		example{`<think>{"total": 10}? No.</think>{"total": 12}`, "", `{"total":12}`})
	MarkupTag = repairs(Extraction, "markup-tag",
		"An XML or HTML tag stands around the answer.",
		example{`<answer>{"total": 12}</answer>`, "", `{"total":12}`})
	ChatToken = repairs(Extraction, "chat-token",
		"A token of the model's chat template leaked into the text.",
		example{`{"total": 12}<|im_end|>`, "", `{"total":12}`})
	RepeatedAnswer = repairs(Extraction, "repeated-answer",
		"The same answer is given more than once.",
		example{`{"total": 12} {"total": 12}`, "", `{"total":12}`})
	ObjectSequence = repairs(Extraction, "object-sequence",
		"Objects stand in a row where the schema wants a list, and the model is known to have finished.",
		example{"```\n{\"qty\": 1}\n{\"qty\": 2}\n```", `{"type":"array"}`, `[{"qty":1},{"qty":2}]`})
	DoubleEncoded = repairs(Extraction, "double-encoded",
		"The whole answer was encoded once more, as a JSON string.",
		example{`"{\"total\": 12}"`, field("total", aNumber), `{"total":12}`})
)

// The rules that reach strict JSON.
var (
	TrailingComma = repairs(Syntax, "trailing-comma",
		"A comma stands before a closing bracket.",
		example{`{"total": 12,}`, "", `{"total":12}`})
	ExtraComma = repairs(Syntax, "extra-comma",
		"An object has a comma at its start, or two in a row.",
		example{`{"qty": 1,, "total": 12}`, "", `{"qty":1,"total":12}`})
	MissingComma = repairs(Syntax, "missing-comma",
		"Two members or items have no comma between them.",
		example{`{"qty": 1 "total": 12}`, "", `{"qty":1,"total":12}`})
	MissingColon = repairs(Syntax, "missing-colon",
		"A key and its value have no colon between them.",
		example{`{"total" 12}`, "", `{"total":12}`})
	WrongSeparator = repairs(Syntax, "wrong-separator",
		"A semicolon stands for a comma, or = or => for a colon.",
		example{`{"qty" => 1; "total": 12}`, "", `{"qty":1,"total":12}`})
	SingleQuotes = repairs(Syntax, "single-quotes",
		"A string is in single quotes.",
		example{`{'vendor': 'Acme'}`, "", `{"vendor":"Acme"}`})
	CurlyQuotes = repairs(Syntax, "curly-quotes",
		"A typographic quote opens or closes a string.",
		example{`{“vendor”: “Acme”}`, "", `{"vendor":"Acme"}`})
	BareKey = repairs(Syntax, "bare-key",
		"A key has no quotes.",
		example{`{total: 12}`, "", `{"total":12}`})
	BareText = repairs(Syntax, "bare-text",
		"Text stands as a value without quotes.",
		example{`{"vendor": Acme Supply}`, "", `{"vendor":"Acme Supply"}`})
	MissingQuote = repairs(Syntax, "missing-quote",
		"A string lacks one of its quotes, and there is one place for it.",
		example{`{"vendor": "Acme, "total": 12}`, "", `{"vendor":"Acme","total":12}`})
	InnerQuotes = repairs(Syntax, "inner-quotes",
		"A string holds quotes that are not escaped, and exactly one reading fits.",
		example{`{"note": "Press "Pay" twice"}`, "", `{"note":"Press \"Pay\" twice"}`})
	RawControl = repairs(Syntax, "raw-control",
		"A string holds a raw newline, tab or other control character.",
		example{"{\"note\": \"Unit 4\nMill Road\"}", "", `{"note":"Unit 4\nMill Road"}`})
	InvalidEscape = repairs(Syntax, "invalid-escape",
		`A backslash starts no JSON escape. It is kept as text, except in \'.`,
		example{`{"pattern": "\d+"}`, "", `{"pattern":"\\d+"}`})
	LostBackslash = repairs(Syntax, "lost-backslash",
		"A LaTeX command or a Windows path would decode to a control character.",
		example{`{"fee": "$\frac{d}{30}$"}`, "", `{"fee":"$\\frac{d}{30}$"}`})
	Comment = repairs(Syntax, "comment",
		"A //, /* */, # or HTML comment stands between values.",
		example{`{"total": 12 /* with tax */}`, "", `{"total":12}`})
	PythonLiteral = repairs(Syntax, "python-literal",
		"A value is spelled as in Python: True, False, None, a tuple, a raw string or triple quotes.",
		example{`{"paid": True}`, "", `{"paid":true}`})
	JSLiteral = repairs(Syntax, "js-literal",
		"A value is spelled as in JavaScript. undefined, NaN and Infinity become null; backticks become quotes.",
		example{`{"rate": NaN}`, "", `{"rate":null}`})
	NumberSpelling = repairs(Syntax, "number-spelling",
		"A number has a plus sign, a leading zero, a bare point, underscores or a typographic minus.",
		example{`{"rate": .5}`, "", `{"rate":0.5}`})
	JoinedStrings = repairs(Syntax, "joined-strings",
		"Strings are joined with +.",
		example{`{"note": "Pay " + "today"}`, "", `{"note":"Pay today"}`})
	EscapedJSON = repairs(Syntax, "escaped-json",
		"The answer's own quotes or line breaks are escaped, as if it stood inside a string.",
		example{`{\"total\": 12}`, "", `{"total":12}`})
	FullWidthPunctuation = repairs(Syntax, "full-width-punctuation",
		"A bracket, colon or comma is the full-width character.",
		example{`{"total"：12}`, "", `{"total":12}`})
	InvisibleCharacter = repairs(Syntax, "invisible-character",
		"A byte order mark, or a space that JSON does not know, stands between values.",
		example{"{\"total\":\u00a012}", "", `{"total":12}`})
	BlockQuote = repairs(Syntax, "block-quote",
		"Each line starts with >, as in a Markdown block quote or a quoted email.",
		example{"> {\n>   \"total\": 12\n> }", "", `{"total":12}`})
	DoubledBraces = repairs(Syntax, "doubled-braces",
		"Braces are doubled, as in a prompt template.",
		example{`{{"total": 12}}`, "", `{"total":12}`})
	WrongBracket = repairs(Syntax, "wrong-bracket",
		"A list has a brace or an object a square bracket, and exactly one reading is valid.",
		example{`{"tags": ["vip"}, "total": 12}`, "", `{"tags":["vip"],"total":12}`})
	ExtraBracket = repairs(Syntax, "extra-bracket",
		"A closing bracket closes nothing or comes too early, and exactly one reading is valid.",
		example{`{"qty": 1}, "total": 12}`, "", `{"qty":1,"total":12}`})
	MissingBracket = repairs(Syntax, "missing-bracket",
		"A bracket is missing and has one place. At the end of the text, the model must be known to have finished.",
		example{`{"tags": ["vip", "total": 12}`, "", `{"tags":["vip"],"total":12}`})
	RepeatedKey = repairs(Syntax, "repeated-key",
		"A key is given twice with the same value.",
		example{`{"total": 12, "total": 12}`, "", `{"total":12}`})
)

// The rules that follow the schema.
var (
	QuotedNumber = repairs(Coercion, "quoted-number",
		"The schema wants a number, and the string is exactly one.",
		example{`{"total": "19.90"}`, field("total", aNumber), `{"total":19.90}`})
	FormattedAmount = repairs(Coercion, "formatted-amount",
		"A number has grouping, a decimal comma or a currency symbol, and one reading.",
		example{`{"total": "$1,234.50"}`, field("total", aNumber), `{"total":1234.50}`})
	NumberForString = repairs(Coercion, "number-for-string",
		"The schema wants a string, and gets the number as it was written.",
		example{`{"version": 2.10}`, field("version", aString), `{"version":"2.10"}`})
	BooleanSpelling = repairs(Coercion, "boolean-spelling",
		"The schema wants a boolean, and the value is true, false, yes, no, 1 or 0.",
		example{`{"paid": "yes"}`, field("paid", `{"type":"boolean"}`), `{"paid":true}`})
	QuotedNull = repairs(Coercion, "quoted-null",
		`The schema allows null but no string, and the value is "null".`,
		example{`{"tax": "null"}`, field("tax", `{"type":["number","null"]}`), `{"tax":null}`})
	EnumSpelling = repairs(Coercion, "enum-spelling",
		"A value differs from one member of the enum only in case, padding or word separators.",
		example{`{"state": "In Progress"}`, field("state", `{"enum":["open","in_progress"]}`), `{"state":"in_progress"}`})
	KeySpelling = repairs(Coercion, "key-spelling",
		"A key differs from one of the schema's only in case, padding or word separators.",
		example{`{"invoiceId": "A-1"}`, field("invoice_id", aString), `{"invoice_id":"A-1"}`})
	DateSpelling = repairs(Coercion, "date-spelling",
		"A date or time is not in the schema's format, and has one reading.",
		example{`{"due": "14 Aug 2026"}`, field("due", aDate), `{"due":"2026-08-14"}`})
	PaddedString = repairs(Coercion, "padded-string",
		"A string has the schema's format once the spaces around it are gone.",
		example{`{"due": " 2026-08-14"}`, field("due", aDate), `{"due":"2026-08-14"}`})
	MissingList = repairs(Coercion, "missing-list",
		"The schema wants a list, and one value stands alone.",
		example{`{"tags": "vip"}`, field("tags", someTags), `{"tags":["vip"]}`})
	SingleItemList = repairs(Coercion, "single-item-list",
		"The schema wants one value, and it stands alone in a list.",
		example{`{"total": [12]}`, field("total", aNumber), `{"total":12}`})
	StringifiedJSON = repairs(Coercion, "stringified-json",
		"The schema wants a list or an object, and the string holds one.",
		example{`{"tags": "[\"vip\"]"}`, field("tags", someTags), `{"tags":["vip"]}`})
	WrapperKey = repairs(Coercion, "wrapper-key",
		"The value stands under a lone key that the schema does not know.",
		example{`{"invoice": {"total": 12}}`, field("total", aNumber), `{"total":12}`})
	OptionalNull = repairs(Coercion, "optional-null",
		"An optional key is null, which the schema does not allow, so the key is left out.",
		example{`{"total": 12, "note": null}`, `{"properties":{"total":{},"note":` + aString + `}}`, `{"total":12}`})
)

// The rules that take a guess.
var (
	RivalAnswers = suggests(Extraction, "rival-answers",
		"The text holds different answers. Each that fits is suggested, the last first.",
		example{`{"total": 10} or {"total": 12}`, "", `{"total":12}`})
	ListInProse = suggests(Extraction, "list-in-prose",
		"The only list may be a citation, or the prose calls it something else or says that there is no answer. It is suggested.",
		example{`The id is [4] here.`, `{"type":"array"}`, `[4]`})
	UnclosedReasoning = suggests(Extraction, "unclosed-reasoning",
		"The text ends inside reasoning. The draft in it is suggested.",
		example{`<think>Perhaps {"total": 12}`, "", `{"total":12}`})
	CutOff = suggests(Syntax, "cut-off",
		"The response ends before the answer does. The closed form is suggested, and is incomplete.",
		example{`{"qty": 1, "total": 12`, "", `{"qty":1,"total":12}`})
	LeftOutData = suggests(Syntax, "left-out-data",
		"An ellipsis or a comment stands for data. What was given is suggested, and is incomplete.",
		example{`{"ids": [1, 2, ...]}`, "", `{"ids":[1,2]}`})
	MissingValue = suggests(Syntax, "missing-value",
		"A key has no value, or a list has a gap. The rest is suggested, and is incomplete.",
		example{`{"tax": , "total": 12}`, "", `{"total":12}`})
	ConflictingKey = suggests(Syntax, "conflicting-key",
		"One key has different values. Each is suggested, the last first.",
		example{`{"total": 10, "total": 12}`, "", `{"total":12}`})
	AmbiguousQuote = suggests(Syntax, "ambiguous-quote",
		"A quote could end its string or belong to it. Each reading is suggested.",
		example{`{"note": "Press "Pay", "total": 12}`, "", `{"note":"Press \"Pay\"","total":12}`})
	AmbiguousBracket = suggests(Syntax, "ambiguous-bracket",
		"The brackets can be mended in several ways. Each valid one is suggested.",
		example{"```\n{\"a\": {\"b\": 1, \"c\": 2}\n```", "", `{"a":{"b":1,"c":2}}`})
	AmbiguousEscape = suggests(Syntax, "ambiguous-escape",
		"A backslash could be text or start an escape. Both are suggested, text first.",
		example{`{"size": "3 \times 4"}`, "", `{"size":"3 \\times 4"}`})
	AmbiguousAmount = suggests(Coercion, "ambiguous-amount",
		"A mark in a number could be grouping or decimal. Each reading is suggested; a locale settles it.",
		example{`{"total": "1,234"}`, field("total", aNumber), `{"total":1234}`})
	AmbiguousDate = suggests(Coercion, "ambiguous-date",
		"Day and month could be either way round. Each reading is suggested; a locale settles it.",
		example{`{"due": "04/07/2026"}`, field("due", aDate), `{"due":"2026-04-07"}`})
	PartialDate = suggests(Coercion, "partial-date",
		"A date has more or less than the schema wants: a time, no century or no time zone.",
		example{`{"due": "2026-08-14T09:30:00Z"}`, field("due", aDate), `{"due":"2026-08-14"}`})
	Arithmetic = suggests(Coercion, "arithmetic",
		"A sum stands for a number. Its result is suggested, where it is exact.",
		example{`{"total": 3 * 4}`, field("total", aNumber), `{"total":12}`})
	Unit = suggests(Coercion, "unit",
		"A number comes with a unit, a scale, a percent sign or other words. It is suggested without them, then scaled.",
		example{`{"weight": "12 kg"}`, field("weight", aNumber), `{"weight":12}`})
	NearMiss = suggests(Coercion, "near-miss",
		"A value or key is close to one of the schema's. The nearest is suggested first.",
		example{`{"currency": "US Dollars"}`, field("currency", `{"enum":["EUR","USD"]}`), `{"currency":"USD"}`})
	OtherMember = suggests(Coercion, "other-member",
		"A value is like no member of a short enum. Each is suggested, in the schema's order.",
		example{`{"priority": "asap"}`, field("priority", `{"enum":["high","low"]}`), `{"priority":"high"}`})
	UnknownKey = suggests(Coercion, "unknown-key",
		"The schema forbids a key. The value is suggested without it.",
		example{`{"total": 12, "pages": 2}`, `{"properties":{"total":{}},"additionalProperties":false}`, `{"total":12}`})
	MisplacedKey = suggests(Coercion, "misplaced-key",
		"A required key stands one level too deep or too high, as after a misplaced brace. It is suggested in its place.",
		example{`{"buyer": {"name": "Acme", "total": 12}}`, `{"properties":{"buyer":{}},"required":["total"]}`, `{"buyer":{"name":"Acme"},"total":12}`})
	NoValue = suggests(Coercion, "no-value",
		`A word such as "N/A" stands where the schema allows null, an empty list or no key.`,
		example{`{"tax": "N/A"}`, field("tax", `{"type":["number","null"]}`), `{"tax":null}`})
	WrongType = suggests(Coercion, "wrong-type",
		"A value could be split, joined, picked from or written out as text to give the type that the schema wants.",
		example{`{"tags": "vip, late"}`, field("tags", someTags), `{"tags":["vip","late"]}`})
)
