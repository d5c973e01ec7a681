package index

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/store/filter"
)

// Term is a field with a value: one entry of the index.
type Term struct {
	Field filter.Field
	Value string
}

// The fields that only the index has.
const (
	FieldAll     filter.Field = "all"
	FieldProfile filter.Field = "profile"
	FieldColumn  filter.Field = "column"
	FieldMark    filter.Field = "mark"
	// FieldSkipped has the expressions that read a missing value, and FieldFinding what audits found.
	FieldSkipped filter.Field = "skipped"
	FieldFinding filter.Field = "finding"
	// FieldRisk has the reader's levels of risk.
	FieldRisk filter.Field = "risk"
	// FieldValued lists the causes under which filter.Value has entries.
	FieldValued filter.Field = "valued"
)

// The terms that have a fixed value.
var (
	All           = Of(FieldAll, "")
	HasEdit       = Of(filter.Has, "edit")
	HasNote       = Of(filter.Has, "note")
	HasSuggestion = Of(filter.Has, "suggestion")
	HasAttempt    = Of(filter.Has, "attempt")
	HasDoubt      = Of(filter.Has, "doubt")
	HasOverruled  = Of(filter.Has, "overruled")
	// Related marks the records that others bear on, and Joined those whose documents have several answers.
	Related = Of(FieldAll, "linked")
	Joined  = Of(FieldAll, "joined")
	// Asked marks the answers that seam asked for, for documents that had one.
	Asked = Of(FieldAll, "asked")
	// Regrouped marks those of Migrated that have been rechecked.
	Regrouped = Of(FieldAll, "regrouped")
	// Repeated marks the records whose id another has, and Unproven those of them that have an earlier
	// one outside their document. Migrated marks those that an earlier release grouped.
	Repeated = Of(FieldMark, "repeated")
	Unproven = Of(FieldMark, "unproven")
	Migrated = Of(FieldMark, "inherited")
	// Carrying marks the answers that stand in for one that a person decided.
	Carrying = Of(FieldMark, "carrying")
	// Sent marks records whose present data was exported with New. Delivered marks
	// those that any such export wrote, until it is reported that they were withdrawn.
	Sent      = Of(FieldMark, "sent")
	Delivered = Of(FieldMark, "delivered")
)

// Of returns the term field:value. Text from a response goes through Clip first.
func Of[T ~string](field filter.Field, value T) Term { return Term{field, string(value)} }

// Batch returns the term of a batch's records.
func Batch(batch int) Term { return Term{filter.Batch, strconv.Itoa(batch)} }

// Event returns the term of an event's records.
func Event(event int) Term { return Term{filter.Event, strconv.Itoa(event)} }

// ValueAt returns the term of a value at fault. It puts the cause first, so that the values of one cause are neighbours.
func ValueAt(cause, value string) Term { return Term{filter.Value, cause + "\x00" + Clip(value)} }

// SplitValue returns the parts of the value of a term that ValueAt made. JSON has no zero byte, though a key may.
func SplitValue(term []byte) (cause, value []byte) {
	i := bytes.LastIndexByte(term, 0)
	return term[:max(i, 0)], term[i+1:]
}

// Clip shortens text from a response to fit a key, and keeps different texts apart.
// Clipped text is left as it is, so it can be looked up again.
func Clip(text string) string {
	const longest = 400
	if len(text) <= longest {
		return text
	}
	return fmt.Sprintf("%s…%016x", strings.ToValidUTF8(text[:longest-20], ""), xxhash.Sum64String(text))
}

// Finding returns the term of the records that an audit found wrong, or found right.
func Finding(audit int, wrong bool) Term { return Term{FieldFinding, fmt.Sprint(audit, " ", wrong)} }
