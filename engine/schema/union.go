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
	if collectTag(f, meant, shapes) {
		return
	}
	collectOption := func(f *findings, option *Shape) {
		i := slices.Index(shapes, option)
		f.meant = f.meant.with(options[i]...)
		collect(f, i)
	}
	switch {
	case len(meant) == 1:
		collectOption(f, meant[0])
	case union.Types() == 0:
		f.add(wordForbidden(f.site))
	case len(meant) == 0:
		f.add("type", wordType(f.value, union.Types()))
	case !slices.ContainsFunc(meant, func(option *Shape) bool { return option.Enum() == nil }):
		f.add("enum", wordEnum(f.value, union.Enum()))
	default:
		summaries := r.summarise(f, meant, collectOption)
		if len(summaries) == 1 && len(meant) <= maxSummaries {
			collectOption(f, meant[0]) // whichever was meant, the same thing is wrong
			return
		}
		message := fmt.Sprintf("%s fits none of the %d alternatives", show(f.value), len(options))
		f.add("union", strings.TrimSuffix(message+": "+strings.Join(summaries, "; or "), ": "))
	}
}

// collectTag reports a tag that names no option, or one that is missing where nothing else
// tells the options apart.
func collectTag(f *findings, meant, options []*Shape) bool {
	if f.value.Kind != tree.Object || len(meant) == 0 {
		return false
	}
	for _, property := range meant[0].Properties() {
		if !isTag(options, property.Name) {
			continue
		}
		members := tagMembers(options, property.Name)
		switch tag := f.value.Member(property.Name); {
		case tag == nil && property.Required && len(meant) > 1:
			f.addAtKey("required", property.Name, wordRequired(property.Name))
			return true
		case tag != nil && !spellsMember(members, tag):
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

// summarise words the first violation of each of the first options, without repeats.
func (r *report) summarise(f *findings, options []*Shape, collect func(*findings, *Shape)) (summaries []string) {
	if r.brief {
		return nil
	}
	found, room := r.found, r.room
	defer func() { r.found, r.room, r.brief = found, room, false }()
	for _, option := range options[:min(len(options), maxSummaries)] {
		r.found, r.room, r.brief = nil, 1, true
		own := &findings{site: f.site, level: f.level, slots: f.slots}
		collect(own, option)
		r.emit(own)
		for _, violation := range r.found {
			summary := violation.Message
			if path := strings.TrimPrefix(violation.Path, f.path); path != "" && violation.Kind != "required" {
				summary = "at " + path + ", " + summary
			}
			if !slices.Contains(summaries, summary) {
				summaries = append(summaries, summary)
			}
		}
	}
	return summaries
}
