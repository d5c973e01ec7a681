package reply

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/width"
)

// Response is a model's raw text, with what is known of how it ended.
type Response struct {
	Text string
	Stop Stop
	// Detail is the provider's own account of a refusal or an error, or the reason that
	// the input could not be read.
	Detail string
	// Source is the document or prompt that the model was given. It can raise doubts and reorder
	// suggestions, but never changes a verdict, data or corrections.
	Source string
	// NoSource says why a source that the response should have could not be read. A valid value then has that doubt.
	NoSource string
}

// Stop is why a response ended. StopFor derives it from providers' stop reasons.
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
	// StopUnfinished means that the provider gave a reason that is known to mean neither "finished"
	// nor "token limit". Detail names it. The value is suggested, and never passes.
	StopUnfinished
	// StopInReasoning means that the model finished with an empty answer, and that Text is its reasoning.
	// Some servers put the answer there by mistake, so a value in it is suggested, and never passes.
	StopInReasoning
	// StopInvalid means that the value passed, and that the caller's own validation then refused it. Detail says why.
	StopInvalid
)

// MaxResponseBytes is the size of the largest response that is judged.
const MaxResponseBytes = 16 << 20

// StopFor returns what a provider's stop reason means, however a log has spelled it. A reason that is not
// known to mean "finished" or "token limit" never lets a value pass. No reason at all is StopUnknown.
func StopFor(reason string) Stop {
	switch plainReason(reason) {
	case "stop", "toolcalls", "toolcall", "functioncall", "tooluse", "requiresaction", "completed", "complete",
		"endturn", "endofturn", "endofmessage", "stopsequence", "finish", "finished", "stopcriteriamet", "eos", "eostoken", "word":
		return StopFinished
	case "length", "maxtokens", "maxoutputtokens", "maxlength", "modelcontextwindowexceeded", "continuation",
		"modellength", "limit", "tokenlimit", "outoftokens":
		return StopLimit
	// The rest are rejects in any case. These two lists only give them a better name.
	case "contentfilter", "contentfiltered", "refusal", "guardrailintervened", "errortoxic",
		"safety", "recitation", "blocklist", "prohibitedcontent", "spii", "modelarmor":
		return StopRefused
	case "error", "failed":
		return StopError
	case "", "null", "none", "nil", "nan", "na", "undefined": // as tables write an empty cell
		if !strings.ContainsFunc(reason, unicode.IsDigit) {
			return StopUnknown
		}
	}
	return StopUnfinished
}

// plainReason removes what is only spelling: letter case, punctuation, and the name of an enum,
// as in FinishReason.MAX_TOKENS, FINISH_REASON_STOP or Python's <FinishReason.STOP: 1>.
func plainReason(reason string) string {
	if reason == "" || reason == "stop" {
		return reason // as nearly all are
	}
	if name, _, isRepr := strings.Cut(reason, ":"); isRepr && strings.HasPrefix(reason, "<") {
		reason = name
	}
	plain := withoutRepeats(letters(reason))
	if _, value, named := strings.Cut(plain, "reason"); named && value != "" {
		return value
	}
	return plain
}

// withoutRepeats returns the word that a text only repeats, or else the text. LangChain joins what
// two last chunks of a stream both say, so that "stop" becomes "stopstop".
func withoutRepeats(text string) string {
	if text == "" {
		return ""
	}
	return text[:1+strings.Index(text[1:]+text, text)]
}

// strictest returns the one of some reasons that lets least pass.
func strictest(reasons []string) string {
	return slices.MaxFunc(reasons, func(a, b string) int { return cmp.Or(cmp.Compare(StopFor(a), StopFor(b)), cmp.Compare(a, b)) })
}

// letters returns the letters of a text in lower case.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, width.Fold.String(text))
}

// DescribeReason returns the stop reason in the JSON value of a member, or "" if it gives none.
func DescribeReason(value string) string { return describeReason(gjson.Parse(value)) }

// describeReason takes a word, a number, or the object or list in which some servers put the word.
func describeReason(value gjson.Result) string {
	switch {
	case isEmpty(value):
		return ""
	case value.IsObject():
		if inner := object(value.Map()).first("unified", "type", "reason"); inner.Type == gjson.String {
			return inner.Str
		}
	case value.IsArray():
		var reasons []string
		for _, reason := range value.Array() {
			reasons = append(reasons, reason.String())
		}
		return strictest(reasons)
	}
	return strings.TrimSpace(value.String())
}

// reason returns the stop reason that an object gives under any of the usual keys. The first that is
// there counts, even if it is null: beside finish_reason, vLLM's stop_reason is the token that ended the text.
func (o object) reason() string {
	for _, key := range [...]string{
		"finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "completionReason", reasonsOfChoices,
	} {
		if o[key].Exists() {
			return describeReason(o[key])
		}
	}
	return ""
}

// ending returns a response with the Stop and Detail that a provider's stop reason calls for.
func ending(text, reason string, parsed bool) Response {
	response := Response{Text: text, Stop: StopFor(reason)}
	switch {
	case response.Stop == StopUnfinished:
		response.Detail = reason
	case response.Stop == StopRefused || response.Stop == StopError:
		response.Detail = "the stop reason is " + reason
	case response.Stop == StopLimit && parsed:
		response.Stop, response.Detail = StopCutOff, "the stop reason is "+reason+", so its end may be missing"
	}
	return response
}
