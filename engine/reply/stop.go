package reply

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/width"

	"github.com/seam/seam/engine"
)

// StopFor returns what a provider's stop reason means, however a log has spelled it. A reason that is not
// known to mean "finished" or "token limit" never lets a value pass. No reason at all is engine.StopUnknown.
func StopFor(reason string) engine.Stop {
	switch plainReason(reason) {
	case "stop", "toolcalls", "toolcall", "functioncall", "tooluse", "requiresaction", "completed", "complete",
		"endturn", "endofturn", "endofmessage", "stopsequence", "finish", "finished", "stopcriteriamet", "eos", "eostoken", "word":
		return engine.StopFinished
	case "length", "maxtokens", "maxoutputtokens", "maxlength", "modelcontextwindowexceeded", "continuation",
		"modellength", "limit", "tokenlimit", "outoftokens":
		return engine.StopLimit
	// The rest are rejects in any case. These two lists only give them a better name.
	case "contentfilter", "contentfiltered", "refusal", "guardrailintervened", "errortoxic",
		"safety", "recitation", "blocklist", "prohibitedcontent", "spii", "modelarmor":
		return engine.StopRefused
	case "error", "failed":
		return engine.StopError
	case "", "null", "none", "nil", "nan", "na", "undefined": // as tables write an empty cell
		if !strings.ContainsFunc(reason, unicode.IsDigit) {
			return engine.StopUnknown
		}
	}
	return engine.StopUnfinished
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
	plain := letters(reason)
	if _, value, named := strings.Cut(plain, "reason"); named && value != "" {
		return value
	}
	return plain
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
	case value.IsArray() && len(value.Array()) == 1:
		return value.Array()[0].String()
	}
	return strings.TrimSpace(value.String())
}

// reason returns the stop reason that an object gives under any of the usual keys. The first that is
// there counts, even if it is null: beside finish_reason, vLLM's stop_reason is the token that ended the text.
func (o object) reason() string {
	for _, key := range [...]string{
		"finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "completionReason", "gen_ai.response.finish_reasons",
	} {
		if o[key].Exists() {
			return describeReason(o[key])
		}
	}
	return ""
}

// ending returns a response with the Stop and Detail that a provider's stop reason calls for.
func ending(text, reason string, parsed bool) engine.Response {
	response := engine.Response{Text: text, Stop: StopFor(reason)}
	switch {
	case response.Stop == engine.StopUnfinished:
		response.Detail = reason
	case response.Stop == engine.StopRefused || response.Stop == engine.StopError:
		response.Detail = "the stop reason is " + reason
	case response.Stop == engine.StopLimit && parsed:
		response.Stop, response.Detail = engine.StopCutOff, "the stop reason is "+reason+", so its end may be missing"
	}
	return response
}
