package diff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/seam/seam/engine/tree"
)

const indent = "  "

// Values lays out two values as indented JSON, with a change for each member or item that
// differs. It shows a reviewer's edit, or one attempt against the last. A nil value is absent.
func Values(before, after *tree.Node) Diff {
	var w valueWriter
	w.pair(tree.Pair{Before: before, After: after}, "")
	w.flush()
	return w.Diff
}

// Indent returns a value as indented JSON, with its number text and key order.
func Indent(value *tree.Node) string { return indented(value, "") }

func indented(value *tree.Node, margin string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, value.JSON(), margin, indent) // a tree always writes valid JSON
	return out.String()
}

type valueWriter struct {
	Diff
	kept strings.Builder
}

func (w *valueWriter) flush() {
	if w.kept.Len() > 0 {
		w.Spans = append(w.Spans, Span{Text: w.kept.String()})
		w.kept.Reset()
	}
}

func (w *valueWriter) pair(p tree.Pair, margin string) {
	switch {
	case p.IsNested() && len(p.Before.Children)+len(p.After.Children) > 0:
		w.container(p, margin)
	case p.Before != nil && p.After != nil && tree.Equal(p.Before, p.After):
		w.kept.Write(p.After.JSON())
	default:
		w.replace(p, "", margin)
	}
}

func (w *valueWriter) replace(p tree.Pair, label, margin string) {
	w.flush()
	if p.Before != nil {
		w.Spans = append(w.Spans, Span{Removed, label + indented(p.Before, margin), len(w.Changes)})
	}
	if p.After != nil {
		w.Spans = append(w.Spans, Span{Added, label + indented(p.After, margin), len(w.Changes)})
	}
	w.Changes = append(w.Changes, Change{Path: p.Path})
}

func (w *valueWriter) container(p tree.Pair, margin string) {
	brackets := "[]"
	if p.After.Kind == tree.Object {
		brackets = "{}"
	}
	w.kept.WriteByte(brackets[0])
	for i, child := range p.Children() {
		if i > 0 {
			w.kept.WriteByte(',')
		}
		w.kept.WriteString("\n" + margin + indent)
		label := ""
		if p.After.Kind == tree.Object {
			label = tree.Quote(cmp.Or(child.Before, child.After).Key) + ": "
		}
		if child.Before == nil || child.After == nil {
			w.replace(child, label, margin+indent)
			continue
		}
		w.kept.WriteString(label)
		w.pair(child, margin+indent)
	}
	w.kept.WriteString("\n" + margin + brackets[1:])
}
