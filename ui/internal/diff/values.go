package diff

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/seam/seam/engine/tree"
)

const indent = "  "

// Values lays out two values as indented JSON, with a change for each member or item that
// differs. It shows a reviewer's edit, or one attempt against the last. A nil value is absent.
func Values(before, after *tree.Node) Diff {
	var w valueWriter
	w.pair(before, after, "", "")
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

func (w *valueWriter) pair(before, after *tree.Node, path, margin string) {
	switch {
	case before == nil || after == nil || before.Kind != after.Kind:
		w.replace(before, after, "", path, margin)
	case len(before.Children)+len(after.Children) > 0:
		w.container(before, after, path, margin)
	case tree.Equal(before, after):
		w.kept.Write(after.JSON())
	default:
		w.replace(before, after, "", path, margin)
	}
}

func (w *valueWriter) replace(before, after *tree.Node, label, path, margin string) {
	w.flush()
	if before != nil {
		w.Spans = append(w.Spans, Span{Removed, label + indented(before, margin), len(w.Changes)})
	}
	if after != nil {
		w.Spans = append(w.Spans, Span{Added, label + indented(after, margin), len(w.Changes)})
	}
	w.Changes = append(w.Changes, Change{Path: path})
}

func (w *valueWriter) container(before, after *tree.Node, path, margin string) {
	brackets, match := "[]", matchItems
	if after.Kind == tree.Object {
		brackets, match = "{}", matchMembers
	}
	w.kept.WriteByte(brackets[0])
	for i, m := range match(before, after) {
		if i > 0 {
			w.kept.WriteByte(',')
		}
		w.kept.WriteString("\n" + margin + indent)
		label := ""
		if after.Kind == tree.Object {
			label = tree.Quote(m.step) + ": "
		}
		if m.before == nil || m.after == nil {
			w.replace(m.before, m.after, label, tree.Join(path, m.step), margin+indent)
			continue
		}
		w.kept.WriteString(label)
		w.pair(m.before, m.after, tree.Join(path, m.step), margin+indent)
	}
	w.kept.WriteString("\n" + margin + brackets[1:])
}

// match is a child of the old value and the child of the new one that stands for it.
type match struct {
	step          string
	before, after *tree.Node
}

func matchMembers(before, after *tree.Node) []match {
	matches := make([]match, 0, len(before.Children))
	places := make(map[string]int, len(before.Children))
	for i := range before.Children {
		child := &before.Children[i]
		matches, places[child.Key] = append(matches, match{step: child.Key, before: child}), i
	}
	for i := range after.Children {
		child := &after.Children[i]
		if place, ok := places[child.Key]; ok {
			matches[place].after = child
		} else {
			matches = append(matches, match{step: child.Key, after: child})
		}
	}
	return matches
}

// matchItems pairs equal items at the end first, so that one item added or deleted does not
// show as a change to all that follow it.
func matchItems(before, after *tree.Node) []match {
	olds, news := len(before.Children), len(after.Children)
	for olds != news && olds > 0 && news > 0 && tree.Equal(&before.Children[olds-1], &after.Children[news-1]) {
		olds, news = olds-1, news-1
	}
	var matches []match
	for i := range max(olds, news) {
		m := match{step: after.Step(i)}
		if i < olds {
			m.before = &before.Children[i]
		}
		if i < news {
			m.after = &after.Children[i]
		}
		matches = append(matches, m)
	}
	for ; news < len(after.Children); olds, news = olds+1, news+1 {
		matches = append(matches, match{after.Step(news), &before.Children[olds], &after.Children[news]})
	}
	return matches
}
