// Package engine judges a language model's response by fixed rules: text in, result out.
// It does no I/O and reads no clock, so the same input and settings always give the same bytes.
//
// A response is the model's raw text. Its verdict is Accept (strict JSON that is valid),
// Repair (rules reach the one value that any careful person would read there) or Reject.
// A rule is one named kind of defect, and a correction is one edit that it made. A reject
// has faults, which say why, and suggestions, which are valid values that take a guess.
//
// Use Decode to get a Go value in one call, New and Engine.Judge to judge under a JSON
// Schema, and Engine.NewStream for a response that is still arriving.
package engine
