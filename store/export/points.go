package export

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/handout"
)

// This file words what a workbook for review says about a record.

// point is one thing to check: a fault or a doubt.
type point struct {
	pointer, text string
	// marks means that the cells at the pointer are coloured.
	marks   bool
	choices []handout.Choice
}

// explainer makes the points of one record.
type explainer struct {
	// value is nil if none was read, and places if there is no source.
	value  *tree.Node
	shape  *schema.Shape
	text   string
	places *source.Locations
	points []point
	// offered counts the choices so far, and size their bytes.
	offered, size int
}

func pointsOf(ctx context.Context, s *store.Store, record *store.Record) ([]point, error) {
	judge, err := s.Engine(ctx, record)
	if err != nil {
		return nil, err
	}
	doubts, faults := record.Doubts, handout.Faults(record)
	if len(doubts) > 0 && record.HasOtherAnswers() { // only a record that is read by itself says what those have
		alone, err := s.Record(ctx, record.Number)
		if err != nil {
			return nil, err
		}
		if !alone.ChangedSince(record) {
			doubts = alone.Doubts
		}
	}
	e := &explainer{value: store.Tree(record.Value()), shape: judge.Schema().Root(), text: record.Source}
	if record.State != store.StateOpen {
		e.add("", fmt.Sprintf("It is %s already.", record.State))
	}
	if len(doubts)+len(faults) == 0 {
		return e.points, nil
	}
	if record.Source != "" {
		const mostLocated = 200
		e.places = source.New(record.Source).Locate(e.value, e.shape, mostLocated)
	}
	for _, doubt := range doubts {
		e.addDoubt(doubt)
	}
	e.addFaults(faults, record.Suggestions)
	return e.points, nil
}

func (e *explainer) at(pointer string) *tree.Node {
	if e.value == nil {
		return nil
	}
	return e.value.At(pointer)
}

// add starts a point.
func (e *explainer) add(pointer, message string) {
	if pointer != "" {
		message = e.nameOf(pointer) + ": " + message + e.quote(e.at(pointer), "\n")
	}
	e.points = append(e.points, point{pointer: pointer, text: message, marks: pointer != ""})
}

// offer adds a choice to the latest point, if there is a letter for it and room in the key's cell.
func (e *explainer) offer(choice handout.Choice, label string) {
	const mostBytes = 32_000
	size := len(handout.Encode(handout.Key{Choices: []handout.Choice{choice}}))
	if e.offered == len(handout.Letters) || e.size+size > mostBytes {
		return
	}
	p := &e.points[len(e.points)-1]
	p.text += fmt.Sprintf("\nChoice %c: %s", handout.Letters[e.offered], label)
	p.choices, e.offered, e.size = append(p.choices, choice), e.offered+1, e.size+size
}

func (e *explainer) offerValue(pointer string, value json.RawMessage, inserts bool) {
	node := store.Tree(value)
	label := plainly(node)
	if inserts {
		label = "add " + label
	}
	e.offer(handout.Choice{Pointer: pointer, Value: value, Inserts: inserts}, label+e.quote(node, "\n     "))
}

func (e *explainer) addDoubt(doubt engine.Doubt) {
	// An item that the list lacks is offered just past its end.
	list := e.at(tree.Parent(doubt.Path))
	inserts := doubt.Path != "" && list != nil && list.Kind == tree.Array && len(doubt.Choices) > 0 && e.at(doubt.Path) == nil
	if inserts {
		e.points = append(e.points, point{text: e.nameOf(doubt.Path) + ": " + doubt.Message})
	} else {
		e.add(doubt.Path, doubt.Message)
	}
	for _, choice := range doubt.Choices {
		e.offerValue(doubt.Path, choice.Value, inserts)
	}
}

func (e *explainer) addFaults(faults []engine.Fault, suggestions []engine.Suggestion) {
	needsVouching := false
	for _, fault := range faults {
		e.add(fault.Path, fault.Message)
		for _, choice := range fault.Choices {
			e.offerValue(fault.Path, choice.Value, false)
			suggestions = slices.DeleteFunc(slices.Clone(suggestions), func(s engine.Suggestion) bool { return s.Rule == choice.Rule })
		}
		if fault.Path != "" && e.at(fault.Path) == nil && !fault.IsMisreading() && e.shape.At(e.value, fault.Path).Valid(&tree.Node{Kind: tree.Null}) {
			e.offerValue(fault.Path, json.RawMessage("null"), false)
		}
		needsVouching = needsVouching || fault.IsMisreading() && (len(fault.Choices) == 0 || !fault.Reach.IsLocal())
	}
	if needsVouching && e.value != nil {
		e.add("", "Values may be missing or misread. Before you approve, check them all, and take a choice.")
		e.offer(handout.Choice{}, "the record is whole and right, as I leave it")
	}
	for _, suggestion := range suggestions {
		if changes := e.changesTo(store.Tree(suggestion.Data)); changes != "" && len(faults) > 0 {
			e.offer(handout.Choice{Value: suggestion.Data}, suggestion.Label+" ("+changes+")")
		}
	}
}

// changesTo says how a whole value differs from the record's.
func (e *explainer) changesTo(other *tree.Node) string {
	var changes []string
	for _, pair := range tree.Compare(e.value, other) {
		changes = append(changes, strings.TrimPrefix(e.nameOf(pair.Path)+": ", ": ")+plainly(pair.After))
	}
	return strings.Join(changes, "; ")
}

// nameOf names a place as the sheets do, which count items from 1: "lines 3, qty".
func (e *explainer) nameOf(pointer string) (name string) {
	holder := ""
	for _, step := range tree.Path(pointer).Steps() {
		index, err := strconv.Atoi(step)
		if list := e.at(holder); err == nil && list != nil && list.Kind == tree.Array {
			name = cmp.Or(name, "item") + " " + strconv.Itoa(index+1)
		} else {
			name += ", " + step
		}
		holder = tree.Join(holder, step)
	}
	return strings.TrimPrefix(name, ", ")
}

// quote returns, after a prefix, the line of the source in which a value stands, or "".
func (e *explainer) quote(value *tree.Node, prefix string) string {
	const reach, breaks = 70, "\n\r\f"
	if value == nil || e.places == nil {
		return ""
	}
	match, found := e.places.First(value)
	if !found {
		return ""
	}
	before, after := e.text[max(0, match.Start-reach):match.Start], e.text[match.Start:min(len(e.text), match.End+reach)]
	if end := strings.IndexAny(after, breaks); end >= 0 {
		after = after[:end]
	}
	line := strings.ToValidUTF8(before[strings.LastIndexAny(before, breaks)+1:]+after, "")
	return prefix + "The document says: " + strings.Join(strings.Fields(line), " ")
}

// plainly writes a value for someone who does not read JSON.
func plainly(value *tree.Node) string {
	const longest = 300
	switch {
	case value == nil:
		return "take it out"
	case value.Text == "" && len(value.Children) == 0:
		return "leave it empty"
	case !value.IsContainer():
		return tree.Shorten(value.Text, longest)
	}
	var parts []string
	for i := range value.Children {
		parts = append(parts, strings.TrimSpace(value.Children[i].Key+" "+plainly(&value.Children[i])))
	}
	return tree.Shorten(strings.Join(parts, ", "), longest)
}

func describe(points []point) string {
	var texts []string
	for _, p := range points {
		texts = append(texts, p.text)
	}
	return strings.Join(texts, "\n\n")
}

func choicesOf(points []point) (choices []handout.Choice) {
	for _, p := range points {
		choices = append(choices, p.choices...)
	}
	return choices
}
