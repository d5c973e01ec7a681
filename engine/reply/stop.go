package reply

import (
	"strings"

	"github.com/seam/seam/engine"
)

// StopFor returns what a provider's stop reason means, in any letter case.
// A reason that it does not know is engine.StopUnknown, never a sign that the model finished.
func StopFor(reason string) engine.Stop {
	reason = strings.ToLower(strings.TrimSpace(reason))
	switch reason {
	case "stop", "tool_calls", "function_call", "completed", "end_turn", "stop_sequence", "tool_use",
		"finish", "finished", "stop_criteria_met", "eos", "eos_token":
		return engine.StopFinished
	case "length", "max_tokens", "max_output_tokens", "model_context_window_exceeded", "continuation",
		"model_length", "limit", "incomplete":
		return engine.StopLimit
	case "content_filter", "content_filtered", "refusal", "guardrail_intervened",
		"safety", "recitation", "blocklist", "prohibited_content", "spii", "model_armor":
		return engine.StopRefused
	case "error", "abort", "aborted", "repetition", "insufficient_system_resource",
		"failed", "cancelled", "queued", "in_progress", "max_messages", "steered", "pause_turn",
		"malformed_function_call", "malformed_response", "unexpected_tool_call", "too_many_tool_calls",
		"language", "other", "malformed_model_output", "malformed_tool_use", "load", "unload":
		return engine.StopError
	}
	if strings.HasPrefix(reason, "image_") {
		return engine.StopRefused
	}
	return engine.StopUnknown
}

// ending returns a response with the Stop and Detail that a provider's stop reason calls for.
func ending(text, reason string, parsed bool) engine.Response {
	response := engine.Response{Text: text, Stop: StopFor(reason)}
	switch {
	case response.Stop == engine.StopRefused || response.Stop == engine.StopError:
		response.Detail = "the stop reason is " + reason
	case response.Stop == engine.StopLimit && parsed:
		response.Stop, response.Detail = engine.StopCutOff, "the stop reason is "+reason+", so its end may be missing"
	}
	return response
}
