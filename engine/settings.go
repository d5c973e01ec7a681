package engine

import "encoding/json"

// Settings change how responses are judged. The zero value is the default.
type Settings struct {
	// Locale is a BCP 47 tag, such as "en-US", that settles amounts and dates with two readings.
	Locale string `json:"locale,omitempty"`
	// Off names rules that must not fire. "extraction" and "coercion" name whole stages.
	Off []string `json:"off,omitempty"`
	// Trust names suggesting rules whose first suggestion counts as a repair.
	Trust []string `json:"trust,omitempty"`
	// Fixes are saved fixes.
	Fixes []Fix `json:"fixes,omitempty"`
	// Fallback is a valid value that is attached to every reject.
	Fallback json.RawMessage `json:"fallback,omitempty"`
}

// SavedFixPrefix starts the rule name of a correction made by a Fix.
const SavedFixPrefix = "saved-fix:"

// Fix is a reviewer's edit, applied to responses that would otherwise be rejected.
type Fix struct {
	Name string `json:"name"`
	// Path is a JSON Pointer in which * stands for any list index.
	Path string `json:"path"`
	// From is the value that must stand at Path.
	From json.RawMessage `json:"from"`
	// To replaces it. Nil deletes the member.
	To json.RawMessage `json:"to,omitempty"`
}
