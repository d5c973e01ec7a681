package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

const maxViolations = 100

// Violation is one way in which a value breaks a schema.
type Violation struct {
	// Kind is one of type, enum, required, unknown-key, format, pattern, range, length,
	// unique, union, schema (any other keyword) and limit (too many steps to validate).
	Kind string
	// Path is the JSON Pointer of the value; for required and unknown-key, of that key.
	Path string
	// Message says what is wrong, without the path: "US Dollars" is not one of USD, EUR, GBP.
	Message string
	// Shape is the schema at Path.
	Shape *Shape
}

// Violations returns what the validator finds wrong with value, in the order of the
// value's text, and nil when it is valid. There are at most 100. Those of a list or an
// object itself, such as a missing key, come before those of its children.
func (s *Shape) Violations(value *tree.Node) []Violation {
	if s == nil {
		return nil
	}
	s.load()
	r := report{schema: s.schema, room: maxViolations}
	limit := validate(func(v *validation) {
		v.explains, r.validation = true, v
		if !s.accepts(v.answer(s.set, value)) {
			r.explainShape(s, site{value: value, set: s.set, shape: s})
		}
	})
	if limit != "" {
		return []Violation{{Kind: "limit", Message: string(limit), Shape: s}}
	}
	return r.found
}

// repeats is also true where two keywords ask for the same key, or forbid it.
func (v Violation) repeats(other Violation) bool {
	return v.Kind == other.Kind && v.Path == other.Path && (v.Message == other.Message || v.Kind == "required" || v.Kind == "unknown-key")
}

// report turns the library's errors into violations. It goes down only into the children that it
// has room to report.
type report struct {
	schema     *Schema
	validation *validation
	found      []Violation
	room       int
	// brief is set while one branch of a union is summed up, so that its own unions are not.
	brief bool
}

// site is a value with what is known of its place.
type site struct {
	value  *tree.Node
	path   string
	set    *subschemaSet
	shape  *Shape
	parent *tree.Node
}

// failure is a subschema that a value fails.
type failure struct {
	// index is the value's place among its parent's children.
	index int
	sub   *subschema
}

// findings are the violations of one value, and the failures of its children.
type findings struct {
	site
	own      []Violation
	children []failure
	// meant are the failed unions' likeliest branches, which tell the shapes of the children.
	meant    conjunction
	reported []string // locations of keywords
	// level is the value as the library takes it, and slots are its children.
	level any
	slots []child
}

func (f *findings) add(kind, message string) {
	f.own = append(f.own, Violation{Kind: kind, Path: f.path, Message: message, Shape: f.shape})
}

func (f *findings) addAtKey(kind, key, message string) {
	f.own = append(f.own, Violation{Kind: kind, Path: tree.Join(f.path, key), Message: message})
}

func (r *report) explainShape(s *Shape, at site) {
	r.explainWith(at, func(f *findings) {
		if len(s.options) == 1 {
			r.collectAll(f, s.options[0])
			return
		}
		r.collectUnion(f, s.options, func(f *findings, i int) { r.collectAll(f, s.options[i]) })
	})
}

func (r *report) collectAll(f *findings, subs conjunction) {
	for _, sub := range subs {
		r.collect(f, r.judge(f, sub))
	}
}

func (r *report) explainWith(at site, collect func(*findings)) {
	v := r.validation
	f := &v.findings.Keep(findings{site: at, slots: v.failed[visit{at.set, at.value}]})[0]
	collect(f)
	r.emit(f)
}

// setToError makes the fingerprint that an error is remembered by. Errors point at children by
// index and depend on unknown keys, so it holds more than that of an answer does.
func (f *fingerprint) setToError(sub *subschema, of *findings) (usable bool) {
	f.reset()
	f.addCount(sub.id)
	f.addCount(len(of.slots))
	for i, child := range of.slots {
		f.addCount(child.slot.id)
		if child.slot.id == 0 {
			f.addCount(len(of.value.Children[i].Key))
			f.addText(of.value.Children[i].Key)
		}
		f.addCount(len(child.answers))
		f.addText(string(child.answers))
	}
	return f.addValue(of.set, of.value, of.slots)
}

// judge returns the library's error for one level of a value.
func (r *report) judge(f *findings, sub *subschema) *jsonschema.ValidationError {
	v := r.validation
	usable := len(f.slots) < maxFingerprint && v.fingerprint.setToError(sub, f)
	if usable {
		if err, ok := r.schema.errors.get(&v.fingerprint); ok {
			return err
		}
	}
	if f.level == nil {
		f.level = f.set.open(f.value, f.slots)
	}
	err := sub.judge(f.level)
	if usable {
		r.schema.errors.put(&v.fingerprint, err)
	}
	return err
}

// emit reports the violations of a value, and then those of its children.
func (r *report) emit(f *findings) {
	// A wrong type is the cause of whatever else is wrong with the value.
	if i := slices.IndexFunc(f.own, func(v Violation) bool { return v.Kind == "type" && v.Path == f.path }); i >= 0 {
		f.own, f.children = f.own[i:i+1], nil
	}
	shape := f.shape
	if shape.Branches() != nil && f.value.IsContainer() {
		shape = f.chosen()
	}
	for _, violation := range f.own {
		if violation.Path != f.path {
			steps := tree.Path(violation.Path).Steps()
			violation.Shape = f.memberShape(shape, steps[len(steps)-1])
		}
		if len(r.found) < r.room && !slices.ContainsFunc(r.found, violation.repeats) {
			r.found = append(r.found, violation)
		}
	}
	slices.SortStableFunc(f.children, func(a, b failure) int { return cmp.Or(a.index-b.index, a.sub.id-b.sub.id) })
	for rest := f.children; len(rest) > 0 && len(r.found) < r.room; {
		count := 1
		for count < len(rest) && rest[count].index == rest[0].index {
			count++
		}
		r.explainChild(f, shape, rest[:count])
		rest = rest[count:]
	}
}

// chosen returns the branch of the value's shape that the violations are about.
func (f *findings) chosen() *Shape {
	branches := slices.DeleteFunc(slices.Clone(f.shape.Branches()), func(branch *Shape) bool {
		return slices.ContainsFunc(f.meant, func(sub *subschema) bool { return !slices.Contains(branch.options[0], sub) })
	})
	if meant := likeliest(branches, f.value); len(meant) > 0 {
		return meant[0]
	}
	return f.shape
}

func (f *findings) memberShape(chosen *Shape, key string) *Shape {
	if isTag(f.shape.Branches(), key) {
		return f.shape.Member(key)
	}
	return chosen.Member(key)
}

func (r *report) explainChild(f *findings, chosen *Shape, failures []failure) {
	i := failures[0].index
	at := site{value: &f.value.Children[i], path: tree.Join(f.path, f.value.Step(i)), shape: chosen.Item(i), parent: f.value}
	if f.value.Kind == tree.Object {
		at.shape = f.memberShape(chosen, at.value.Key)
	}
	if f.slots != nil {
		at.set = f.slots[i].slot.set
	}
	r.explainWith(at, func(f *findings) {
		for _, failed := range failures {
			r.collect(f, r.judge(f, failed.sub))
		}
	})
}

// origin returns the subschema and the keyword that an error comes from.
func (r *report) origin(err *jsonschema.ValidationError) (sub *subschema, keyword, rest string) {
	id, path, _ := strings.Cut(strings.TrimPrefix(err.AbsoluteKeywordLocation, "#"), "/")
	keyword, rest, _ = strings.Cut(path, "/")
	index, _ := strconv.Atoi(id) // written by the linker
	return r.schema.subschemas[index], keyword, rest
}

// collect walks the library's errors for one level of a value.
func (r *report) collect(f *findings, err *jsonschema.ValidationError) {
	if err == nil {
		return
	}
	sub, keyword, _ := r.origin(err)
	switch {
	case keyword == "" && err.Message == gateMessage:
		index, _ := strconv.Atoi(err.InstanceLocation) // written by the gate
		f.children = append(f.children, failure{index, sub})
	case err.Causes != nil && keyword == "anyOf":
		r.collectBranches(f, sub.anyOf, err.Causes)
	case err.Causes != nil && keyword == "oneOf":
		r.collectBranches(f, sub.oneOf, err.Causes)
	case err.Causes != nil && keyword != "minContains" && keyword != "propertyNames":
		for _, cause := range inOrder(err.Causes) {
			r.collect(f, cause)
		}
	case !slices.Contains(f.reported, err.AbsoluteKeywordLocation):
		f.reported = append(f.reported, err.AbsoluteKeywordLocation)
		r.word(f, err)
	}
}

// inOrder sorts errors, which the library gathers from maps.
func inOrder(errs []*jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(errs) == 1 {
		return errs
	}
	return slices.SortedStableFunc(slices.Values(errs), func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(cmp.Compare(a.KeywordLocation, b.KeywordLocation), cmp.Compare(a.AbsoluteKeywordLocation, b.AbsoluteKeywordLocation))
	})
}
