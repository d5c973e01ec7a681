package reader

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// This file finds what each field's values are like, and so which questions to ask of it.

// sampled is a value that says something.
type sampled struct {
	example int
	value   *tree.Node
}

// fewestValues is how many a field needs for the reader to know of it.
const fewestValues = 3

// findFields returns the fields at which the examples have values, each with its shape and those values.
func findFields(shape *schema.Shape, examples []Example) (fields []*field, shapes []*schema.Shape, values [][]sampled) {
	// An object whose keys are data has no end of fields.
	const mostFields = 200
	root, met := schema.Fields(shape), map[*schema.Field][]sampled{}
	for i, e := range examples {
		root.Walk(e.Value, func(f *schema.Field, value *tree.Node) {
			if source.Findable(value) || value.Kind == tree.Bool {
				met[f] = append(met[f], sampled{i, value})
			}
		})
	}
	for _, known := range root.List() {
		if len(met[known]) == 0 || len(fields) == mostFields {
			continue
		}
		forms, kinds := map[source.Form]int{}, map[tree.Kind]int{}
		for _, s := range met[known] {
			forms[source.FormOf(s.value)]++
			kinds[s.value.Kind]++
		}
		// The cells of a row that is a list are several fields in one.
		const leastOfOneKind = 0.8
		if float64(kinds[commonestFirst(kinds)[0]]) < leastOfOneKind*float64(len(met[known])) && known.Path.HasWildcard() {
			continue
		}
		f := &field{Path: known.Path, Form: commonestFirst(forms)[0], Kind: commonestFirst(kinds)[0], Checksum: checksumOf(met[known])}
		f.prepare()
		fields, shapes, values = append(fields, f), append(shapes, known.Shapes[0]), append(values, met[known])
	}
	return fields, shapes, values
}

func commonestFirst[K cmp.Ordered](counts map[K]int) []K {
	return slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

// usage is how a field's values stand in their sources.
type usage struct {
	// said counts the values that are not zero, and placed those of them that were found.
	said, placed, asPrinted, unspaced int
	// isChecked means that a person vouches for one that was found.
	isChecked bool
	// found counts each value where it was found, and lacking has the sources that lack it.
	found   map[hash]int
	lacking map[hash]map[hash]bool
	// inRecord has each different value of each record, and records each record that has one.
	inRecord, records    map[hash]bool
	signs, scales, sizes map[hash]int
}

func (l *learner) usageOf(f *field, values []sampled) usage {
	u := usage{
		found: map[hash]int{}, lacking: map[hash]map[hash]bool{}, inRecord: map[hash]bool{}, records: map[hash]bool{},
		signs: map[hash]int{}, scales: map[hash]int{}, sizes: map[hash]int{},
	}
	for _, s := range values {
		r, member := &l.records[s.example], memberOf(s.value)
		if r.answer == nil || saysNothing(s.value) {
			continue
		}
		u.said++
		u.inRecord[member.With(hash(s.example))], u.records[hash(s.example)] = true, true
		k := &ask{value: s.value, places: r.placesIn(r.whole(), f, s.value)}
		if len(k.places) == 0 {
			if u.lacking[member] == nil {
				u.lacking[member] = map[hash]bool{}
			}
			u.lacking[member][r.sourceHash] = true
			continue
		}
		u.placed, u.isChecked = u.placed+1, u.isChecked || r.IsChecked || r.Replaced != nil
		u.found[member]++
		u.asPrinted += count(strings.Contains(r.text, s.value.Text))
		u.unspaced += count(!strings.Contains(s.value.Text, " "))
		if f.Form == source.Amount {
			sign, _ := classOf(whichSign, k)
			_, size := digitsOf(numberOf(s.value))
			u.signs[sign]++
			u.scales[hash(k.places[0].scale)]++
			u.sizes[hash(size)]++
		}
	}
	return u
}

// findStock gives a field the values that several sources lack, where documents differ. It returns how often those were given.
func (u *usage) findStock(f *field, values []sampled) (given int) {
	const fewestSources, fewestOthers, oneIn = 3, 5, 4
	if len(u.found) < fewestOthers || len(u.found)*oneIn < u.placed {
		return 0
	}
	for _, s := range values {
		member := memberOf(s.value)
		isDefault := len(strings.Trim(s.value.Text, "0.")) <= 1 // such as a quantity of 1
		if lacking := len(u.lacking[member]); lacking >= fewestSources && u.found[member]*oneIn < lacking && !isDefault {
			given++
			if !f.isStock(s.value) {
				f.Stock = append(f.Stock, member)
			}
		}
	}
	return given
}

// chooseQuestions describes a field, and gives it the questions that its values allow.
func (l *learner) chooseQuestions(f *field, shape *schema.Shape, values []sampled) {
	addClasses := func(about topic, counts map[hash]int) {
		const mostClasses = 12
		if classes := commonestFirst(counts); len(classes) > 1 {
			f.Questions = append(f.Questions, &question{Topic: about, Classes: classes[:min(len(classes), mostClasses)]})
		}
	}
	if len(shape.Enum()) > 0 || f.Kind == tree.Bool {
		members := map[hash]int{}
		for _, r := range l.records {
			if r.answer != nil && r.has(f) {
				for _, value := range r.members(f) {
					members[value]++
				}
			}
		}
		addClasses(whichMember, members)
		return
	}
	u := l.usageOf(f, values)
	stock := u.findStock(f, values)
	if 2*u.placed < u.said-stock || u.placed < fewestValues && !u.isChecked {
		f.Stock = nil
		return
	}
	f.IsCopied, f.IsAsPrinted, f.IsUnspaced = true, 2*u.asPrinted > u.placed, u.unspaced == u.placed
	f.Questions = append(f.Questions, &question{Topic: whichPlace})
	if f.Form == source.Text {
		f.Questions = append(f.Questions, &question{Topic: whichEnd})
	}
	// Only a value that the items seldom share can show that one is missing.
	const leastDistinct, leastItems = 0.8, 1.1
	if f.item != "" && float64(len(u.inRecord)) >= leastDistinct*float64(u.said) && float64(u.said) >= leastItems*float64(len(u.records)) {
		f.Questions = append(f.Questions, &question{Topic: whatElse})
	}
	if f.Form != source.Amount {
		return
	}
	f.Size, f.Scale, f.IsNegative = int(commonestFirst(u.sizes)[0]), int(commonestFirst(u.scales)[0]), commonestFirst(u.signs)[0] == negative
	addClasses(whichSign, u.signs)
	// Where the schema gives the unit, in_source knows better than the model's habits.
	if source.UnitOf(f.Path.LastKey(), shape) == 0 {
		addClasses(whichScale, u.scales)
	}
}

// members returns the class of each value that an enum has in the record, as the model gave it and as it now is.
func (r *record) members(f *field) (members []hash) {
	for _, root := range []*tree.Node{r.Value, r.Replaced} {
		for it := range f.item.Values(root) {
			members = append(members, memberOf(it.At(f.within)))
		}
	}
	return members
}
