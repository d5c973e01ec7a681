package reader

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// explainer turns the objections to one record into doubts, in the source's own words.
type explainer struct {
	*answer
	shape      *schema.Shape
	fold       int
	objections []objection
	// isShort has the lists whose missing items have been named.
	isShort map[string]bool
}

func (e *explainer) explain(o *objection) []expect.Doubt {
	if o.rivalOption < 0 {
		return nil
	}
	if o.Topic == whatElse {
		return e.explainElse(o)
	}
	doubt := expect.Doubt{Kind: expect.WrongPlace, Path: o.pointer()}
	switch {
	case saysNothing(o.value):
		doubt.Kind = expect.Omitted
	case o.field.isStock(o.value):
		doubt.Kind, doubt.Name = expect.NotInSource, expect.StockValue
	}
	values := e.valuesOf(o.ask, o.rivalOption)
	// A guess at what a stock value stands for would only be taken.
	for i := 0; i < len(values) && (doubt.Name == "" || o.rival > 0.5); i++ {
		doubt.Offer(&values[i], e.shape.At(e.root, doubt.Path))
	}
	switch o.Topic {
	case whichPlace:
		doubt.Message = e.whyPlace(o, values)
	case whichEnd:
		doubt.Message = fmt.Sprintf("%s is only part of %s", expect.Shown(o.value), expect.Shown(&values[0]))
		if o.rivalOption < o.ownOption {
			doubt.Message = fmt.Sprintf("%s runs on past %s", expect.Shown(o.value), expect.Shown(&values[0]))
		}
	case whichSign:
		doubt.Kind = expect.WrongSign
		doubt.Message = fmt.Sprintf("%s is %s, but is %s %s", expect.Shown(o.value), signs[o.Classes[o.ownOption]], signs[o.Classes[o.rivalOption]], e.whereClass(o))
	case whichScale:
		doubt.Message = fmt.Sprintf("%s is printed as %q, which would be %s %s", expect.Shown(o.value), e.quote(e.spots[o.field.Form][o.places[0].spot].Span), values[0].Text, e.whereClass(o))
	default:
		if len(values) == 0 {
			return nil // the schema no longer has that member
		}
		doubt.Message = fmt.Sprintf("it is %s, but is %s %s", shown(o.value), expect.Shown(&values[0]), e.whereClass(o))
	}
	return []expect.Doubt{doubt}
}

var signs = [...]string{positive: "positive", negative: "negative"}

func shown(value *tree.Node) string {
	if !source.Findable(value) && (value == nil || value.Kind != tree.Bool) {
		return "empty"
	}
	return expect.Shown(value)
}

// prove reports whether the first choices of an objection's doubts make a failing expression hold, and has them say so.
func (e *explainer) prove(o *objection, doubts []expect.Doubt) bool {
	changed := e.root.Clone()
	for i, doubt := range doubts {
		if i > 0 { // only missing items come several at a time
			doubt.Path = tree.Join(tree.Parent(doubt.Path), "-")
		}
		if doubt.Choices == nil || changed.Set(doubt.Path, tree.RawOf(string(doubt.Choices[0].Value)).Node()) != nil {
			return false
		}
	}
	for _, c := range o.checks {
		if outcome := c.compiled.Test(&changed); !outcome.Skipped && outcome.Failure == "" {
			doubts[0].Message += ", and " + c.Name + " would then hold"
			return true
		}
	}
	return false
}

func (e *explainer) whyPlace(o *objection, rivals []tree.Node) string {
	habit, taught := string(o.field.Path)+" usually", ""
	if o.isTaught {
		habit, taught = string(o.field.Path), " in a like document that a person corrected"
	}
	var own, rival string
	switch {
	case o.isSpot(o.ownOption) && o.isSpot(o.rivalOption):
		own, rival = e.contrast(&o.spots[o.ownOption], &o.spots[o.rivalOption], o.field.item != "")
	case o.isSpot(o.ownOption):
		own = e.settings(&o.spots[o.ownOption], o.field.item != "")[0]
	case o.isSpot(o.rivalOption):
		rival = e.settings(&o.spots[o.rivalOption], o.field.item != "")[0]
	}
	switch {
	case saysNothing(o.value) && rival != "" && len(rivals) > 0:
		return fmt.Sprintf("it is %s, but %s %s, as %s does%s", shown(o.value), expect.Shown(&rivals[0]), rival, habit, taught)
	case saysNothing(o.value):
		return fmt.Sprintf("it is %s, but like documents have a value", shown(o.value))
	case o.field.isStock(o.value):
		own = "is not in the source, and was given for other documents too"
	case own == "" && e.source.Has(o.value, 0):
		own = "stands elsewhere in the source"
	case own == "":
		own = "is not in the source"
	}
	if rival == "" {
		rival, taught = "is empty", cmp.Or(taught, " in a document like this")
	}
	return fmt.Sprintf("%s %s; %s %s%s", expect.Shown(o.value), own, habit, rival, taught)
}

// contrast says where two spots stand, in the first way that tells them apart.
func (e *explainer) contrast(a, b *spot, isInList bool) (string, string) {
	ours, theirs := e.settings(a, isInList), e.settings(b, isInList)
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			return ours[i], theirs[i]
		}
	}
	return ours[0], "stands where " + strconv.Quote(e.quote(b.Span)) + " does"
}

// settings returns ways to say where a spot stands, the plainest first. The last always applies.
func (e *explainer) settings(at *spot, isInList bool) (ways []string) {
	c := e.cellOf(at.first)
	add := func(verb string, span source.Span) {
		if text := e.quote(span); strings.ContainsFunc(text, isLetter) {
			ways = append(ways, verb+" "+strconv.Quote(text))
		}
	}
	const mostWords = 4
	add("follows", source.Span{Start: e.words[max(c.first, at.first-mostWords)].Start, End: at.Start})
	var left, above, top source.Span
	if c.first > 0 && e.cellOf(c.first-1).Line == c.Line {
		left = e.cellOf(c.first - 1).Span
	}
	if c.Above != source.NoCell {
		above, top = e.cells[c.Above].Span, e.cells[c.Top].Span
	}
	// A heading heads its column, where a label has others above it. In a list, what is to the left is the item.
	isInRow := left.End > 0 || c.end < len(e.words) && e.cellOf(c.end).Line == c.Line
	if isInRow && (isInList || c.Above == c.Top) && !strings.ContainsFunc(e.quote(top), isDigit) && !strings.HasSuffix(e.quote(left), ":") {
		add("stands under", top)
	}
	add("follows", left)
	if isInRow {
		add("stands under", above)
	}
	if c.first > 0 {
		before := e.cellOf(c.first - 1)
		add("comes after", source.Span{Start: e.words[max(before.first, before.end-2*mostWords)].Start, End: before.End})
	}
	if c.end < len(e.words) {
		after := e.cellOf(c.end)
		add("comes before", source.Span{Start: after.Start, End: e.words[min(after.end, after.first+2)-1].End})
	}
	return append(ways, fmt.Sprintf("stands on line %d", c.Line+1))
}

// quote returns a stretch of the source on one line, without the marks that follow a label.
func (p *page) quote(span source.Span) string {
	const longest = 80
	if span.End <= span.Start {
		return ""
	}
	return tree.Shorten(strings.ToValidUTF8(strings.Join(strings.Fields(p.text[span.Start:min(span.End, span.Start+1<<10)]), " "), "\ufffd"), longest)
}

// whereClass names the documents in which a class is usual, by the word of this one that speaks most for it.
func (e *explainer) whereClass(o *objection) string {
	if o.isTaught {
		return "in a like document that a person corrected"
	}
	weight := func(option int, fact hash) int {
		return o.Models[e.fold].score(appendOfClass(nil, o.Classes[option], []hash{fact}))
	}
	leadOf := func(fact hash) int { return weight(o.rivalOption, fact) - weight(o.ownOption, fact) }
	where, most := "in like documents", 0
	for _, f := range e.fields {
		value := e.root.At(f.within)
		if lead := leadOf(f.name.With(memberOf(value))); lead > most && f.item == "" {
			where, most = fmt.Sprintf("in other records whose %s is %s", f.Path, shown(value)), lead
		}
	}
	for i := range e.words {
		if lead := leadOf(e.words[i].text); lead > most {
			where, most = "in other documents that have "+strconv.Quote(e.quote(e.words[i].Span)), lead
		}
	}
	return where
}
