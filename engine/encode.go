package engine

import (
	"encoding/json"
	"strconv"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
)

// The encoders are written out because encoding/json would read each value again, and
// would take as long as judging does.

// AppendMembers appends the result's JSON members, without braces, so that a caller can
// put members of its own before them.
func (r *Result) AppendMembers(dst []byte) []byte {
	dst = appendString(dst, `"verdict":`, string(r.Verdict))
	dst = appendRaw(dst, `,"data":`, r.Data)
	dst = appendList(dst, `,"corrections":`, r.Corrections, (*Correction).appendMembers)
	if len(r.Faults) > 0 {
		dst = appendList(dst, `,"faults":`, r.Faults, (*Fault).appendMembers)
	}
	if len(r.Suggestions) > 0 {
		dst = appendList(dst, `,"suggestions":`, r.Suggestions, (*Suggestion).appendMembers)
	}
	dst = appendRaw(dst, `,"partial":`, r.Partial)
	dst = appendRaw(dst, `,"fallback":`, r.Fallback)
	if r.Unrelated {
		dst = append(dst, `,"unrelated":true`...)
	}
	return r.appendDoubts(dst)
}

func (c *Correction) appendMembers(dst []byte) []byte {
	dst = appendString(dst, `"rule":`, c.Rule)
	dst = appendInt(dst, `,"pass":`, c.Pass)
	dst = appendInt(dst, `,"start":`, c.Start)
	dst = appendInt(dst, `,"end":`, c.End)
	dst = appendString(dst, `,"text":`, c.Text)
	if c.Path != "" {
		dst = appendString(dst, `,"path":`, c.Path)
	}
	return dst
}

func (f *Fault) appendMembers(dst []byte) []byte {
	dst = appendString(dst, `"kind":`, f.Kind)
	dst = appendString(dst, `,"path":`, f.Path)
	dst = appendInt(dst, `,"offset":`, f.Offset)
	dst = appendInt(dst, `,"line":`, f.Line)
	dst = appendInt(dst, `,"column":`, f.Column)
	dst = appendString(dst, `,"message":`, f.Message)
	dst = appendRaw(dst, `,"value":`, f.Value)
	if len(f.Choices) > 0 {
		dst = appendList(dst, `,"choices":`, f.Choices, (*Choice).appendMembers)
	}
	return dst
}

func (c *Choice) appendMembers(dst []byte) []byte {
	dst = appendRaw(appendString(dst, `"rule":`, c.Rule), `,"value":`, c.Value)
	if c.Locale != "" {
		dst = appendString(dst, `,"locale":`, c.Locale)
	}
	return dst
}

func (s *Suggestion) appendMembers(dst []byte) []byte {
	dst = appendString(dst, `"rule":`, s.Rule)
	dst = appendString(dst, `,"label":`, s.Label)
	dst = appendRaw(dst, `,"data":`, s.Data)
	if s.Incomplete {
		dst = append(dst, `,"incomplete":true`...)
	}
	return dst
}

func appendDoubt(d *Doubt, dst []byte) []byte {
	dst = appendString(dst, `"kind":`, d.Kind)
	if d.Name != "" {
		dst = appendString(dst, `,"name":`, d.Name)
	}
	dst = appendString(dst, `,"path":`, d.Path)
	dst = appendString(dst, `,"message":`, d.Message)
	if len(d.Choices) > 0 {
		dst = appendList(dst, `,"choices":`, d.Choices, func(c *expect.Choice, dst []byte) []byte { return appendRaw(dst, `"value":`, c.Value) })
	}
	return dst
}

func (r *Result) appendDoubts(dst []byte) []byte {
	if len(r.Doubts) > 0 {
		dst = appendList(dst, `,"doubts":`, r.Doubts, appendDoubt)
	}
	before := `,"skipped":[`
	for _, name := range r.Skipped {
		dst, before = appendString(dst, before, name), ","
	}
	if len(r.Skipped) > 0 {
		dst = append(dst, ']')
	}
	if len(r.Hints) > 0 {
		dst = appendList(dst, `,"hints":`, r.Hints, appendDoubt)
	}
	if r.Risk > 0 {
		dst = strconv.AppendInt(append(dst, `,"risk":`...), int64(r.Risk), 10)
	}
	return dst
}

// AppendJSON appends the event as one JSON object.
func (e *Event) AppendJSON(dst []byte) []byte {
	dst = appendString(dst, `{"event":`, string(e.Kind))
	switch e.Kind {
	case EventField:
		dst = appendRaw(appendString(dst, `,"path":`, e.Path), `,"value":`, e.Value)
	case EventResult:
		if e.IsItem {
			dst = appendInt(dst, `,"index":`, e.Index)
		}
		dst = e.Result.AppendMembers(append(dst, ','))
	}
	return append(dst, '}')
}

func appendString(dst []byte, key, value string) []byte {
	return tree.AppendString(append(dst, key...), value)
}

func appendInt(dst []byte, key string, value int) []byte {
	return strconv.AppendInt(append(dst, key...), int64(value), 10)
}

// appendRaw leaves out a value that is nil.
func appendRaw(dst []byte, key string, value json.RawMessage) []byte {
	if len(value) == 0 {
		return dst
	}
	return append(append(dst, key...), value...)
}

func appendList[T any](dst []byte, key string, items []T, appendMembers func(*T, []byte) []byte) []byte {
	dst = append(append(dst, key...), '[')
	for i := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(appendMembers(&items[i], append(dst, '{')), '}')
	}
	return append(dst, ']')
}
