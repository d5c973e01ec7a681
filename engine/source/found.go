package source

import (
	"math"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
)

// Found says where one of a record's values stands in its source.
type Found struct {
	Pointer string
	// Span is in bytes of the source as it was given, and Text is what stands there.
	Span
	Text string
	// Page counts from 1. It is 0 in a source that has no form feeds.
	Page int
	// Exact is false of a loose Match.
	Exact bool
}

// FindAll returns where each of a record's values stands in a text, in the record's order.
// It leaves out those that the text lacks. The record and its shape may be nil, and so may
// preferred, which has the offset in Cleaned at which some values are known to start.
func FindAll(record *tree.Node, shape *schema.Shape, text string, preferred map[*tree.Node]int) (all []Found) {
	if record == nil || text == "" {
		return nil
	}
	locations, pages := New(text).locate(record, shape, math.MaxInt, preferred), pagesOf(text)
	record.Walk(nil, func(value *tree.Node, route tree.Route) bool {
		if match, found := locations.Of(value); found {
			all = append(all, Found{
				Pointer: route.Pointer(record), Span: match.Span, Text: text[match.Start:match.End], Page: pages.at(match.Start), Exact: !match.Loose,
			})
		}
		return true
	})
	return all
}

// AppendFound appends places as one JSON object, whose keys are their pointers.
func AppendFound(dst []byte, all []Found) []byte {
	dst = append(dst, '{')
	for i, found := range all {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = tree.AppendString(dst, found.Pointer)
		dst = strconv.AppendInt(append(dst, `:{"start":`...), int64(found.Start), 10)
		dst = strconv.AppendInt(append(dst, `,"end":`...), int64(found.End), 10)
		dst = tree.AppendString(append(dst, `,"text":`...), strings.ToValidUTF8(found.Text, "\ufffd"))
		if found.Page > 0 {
			dst = strconv.AppendInt(append(dst, `,"page":`...), int64(found.Page), 10)
		}
		dst = strconv.AppendBool(append(dst, `,"exact":`...), found.Exact)
		dst = append(dst, '}')
	}
	return append(dst, '}')
}
