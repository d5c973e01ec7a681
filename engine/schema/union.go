package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/seam/seam/engine/tree"
)

// maxSummaries is how many branches the message for a union goes through.
const maxSummaries = 3

func (r *report) collectBranches(f *findings, branches []*subschema, causes []*jsonschema.ValidationError) {
	options := make([]conjunction, len(branches))
	for i, branch := range branches {
		options[i] = conjunction{branch}
	}
	r.collectUnion(f, options, func(f *findings, i int) { r.collect(f, causes[i]) })
}

// collectUnion explains a value that fails every option: by the option that was meant where the
// value shows it, else by what the options have in common.
func (r *report) collectUnion(f *findings, options []conjunction, collect func(f *findings, option int)) {
	union := r.schema.shapeOf(options...)
	shapes := make([]*Shape, len(options))
	for i, option := range options {
		shapes[i] = r.schema.shapeOf(option)
	}
	meant := likeliest(shapes, f.value)
	if len(meant) > 1 && r.collectTag(f, meant, shapes) {
		return
	}
	switch {
	case len(meant) == 1:
		i := slices.Index(shapes, meant[0])
		f.meant = f.meant.with(options[i]...)
		collect(f, i)
	case union.Types() == 0:
		f.add(wordForbidden(f.site))
	case len(meant) == 0:
		f.add("type", wordType(f.value, union.Types()))
	case !slices.ContainsFunc(meant, func(option *Shape) bool { return option.Enum() == nil }):
		f.add("enum", wordEnum(f.value, union.Enum()))
	default:
		var summaries []string
		for _, option := range meant[:min(len(meant), maxSummaries)] {
			summary := r.summarise(f, func(f *findings) { collect(f, slices.Index(shapes, option)) })
			if summary != "" && !slices.Contains(summaries, summary) {
				summaries = append(summaries, summary)
			}
		}
		message := fmt.Sprintf("%s fits none of the %d alternatives", show(f.value), len(options))
		f.add("union", strings.TrimSuffix(message+": "+strings.Join(summaries, "; or "), ": "))
	}
}

// collectTag reports a tag that is missing or names no option, where nothing else tells them apart.
func (r *report) collectTag(f *findings, meant, options []*Shape) bool {
	if f.value.Kind != tree.Object {
		return false
	}
	for _, property := range meant[0].Properties() {
		if !isTag(options, property.Name) {
			continue
		}
		members := tagMembers(options, property.Name)
		switch tag := f.value.Member(property.Name); {
		case tag == nil && property.Required:
			f.addAtKey("required", property.Name, wordRequired(property.Name))
			return true
		case tag != nil && !hasMember(members, tag):
			f.addAtKey("enum", property.Name, wordEnum(tag, members))
			return true
		}
	}
	return false
}

func tagMembers(options []*Shape, key string) (members []tree.Node) {
	for _, option := range options {
		members = append(members, option.Member(key).Enum()...)
	}
	return members
}

// summarise returns the first violation of one option, with its path from the value.
func (r *report) summarise(f *findings, collect func(*findings)) string {
	if r.brief {
		return ""
	}
	first := report{schema: r.schema, validation: r.validation, room: 1, brief: true}
	option := &findings{site: f.site, children: map[int][]failure{}, reported: map[string]bool{}, level: f.level, slots: f.slots}
	r.brief = true // collect belongs to r
	collect(option)
	r.brief = false
	if first.emit(option); first.found == nil {
		return ""
	}
	violation := first.found[0]
	if path := strings.TrimPrefix(violation.Path, f.path); path != "" && violation.Kind != "required" {
		return "at " + path + ", " + violation.Message
	}
	return violation.Message
}
