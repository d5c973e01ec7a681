package field

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect/expr"
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/engine/reader"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store/learn"
)

// Learnt is what a sample of the records says of one field.
type Learnt struct {
	// InSource is the share of its values that are in their source, and Agree that of the documents with
	// several answers in which they agree here. Each is nil if the sample had none to test.
	InSource *float64 `json:"in_source,omitempty"`
	Agree    *float64 `json:"agree,omitempty"`
	// Expected are the expectations that it has, and Proposals those that it could have, with their
	// counts scaled up from the sample.
	Expected  []string           `json:"expected,omitempty"`
	Proposals []propose.Proposal `json:"proposals,omitempty"`
	// Reader is nil unless the reader can help with the field.
	Reader *reader.Skill `json:"reader,omitempty"`
	// Unchecked means that nothing would notice a false value. It is false of a list or an object, whose fields each say.
	Unchecked bool `json:"unchecked,omitempty"`
}

// SurveyOf returns the survey of a schema, or nil.
func SurveyOf(surveys []learn.Survey, name string) *learn.Survey {
	if i := slices.IndexFunc(surveys, func(v learn.Survey) bool { return v.Schema == name }); i >= 0 {
		return &surveys[i]
	}
	return nil
}

// LearntOf picks out of a survey, which may be nil, what concerns one path.
func (s *Schema) LearntOf(survey *learn.Survey, path string) (learnt Learnt) {
	if survey == nil {
		return learnt
	}
	share := func(part propose.Share) *float64 {
		if part.Whole == 0 {
			return nil
		}
		return new(part.Fraction())
	}
	if i := slices.IndexFunc(survey.Fields, func(f propose.Field) bool { return f.Path == path }); i >= 0 {
		learnt.InSource, learnt.Agree = share(survey.Fields[i].InSource), share(survey.Fields[i].Agree)
	}
	if i := slices.IndexFunc(survey.Skills, func(skill reader.Skill) bool { return string(skill.Path) == path && skill.CanHelp() }); i >= 0 {
		learnt.Reader = &survey.Skills[i]
	}
	learnt.Unchecked = learnt.Reader == nil && !slices.ContainsFunc(s.Fields, func(f Field) bool { return strings.HasPrefix(f.Path, path+"/") })
	for _, p := range InForce(survey.Expected, path) {
		learnt.Expected = append(learnt.Expected, keyOf(p))
		learnt.Unchecked = learnt.Unchecked && p.Kind == propose.Unique // a false value is as unique as a true one
	}
	for _, p := range survey.Proposals {
		if covers(p.Paths, path) {
			p.Meet, p.Held = survey.Estimate(p.Meet), survey.Estimate(p.Held)
			learnt.Proposals = append(learnt.Proposals, p)
		}
	}
	return learnt
}

func covers(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return tree.Path(other).Overlaps(tree.Path(path)) })
}

// InForce returns the expectations that concern a path, each in the form of the proposal that would make it.
func InForce(x engine.Expectations, path string) (found []propose.Proposal) {
	concerning := func(paths []string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(other string) bool { return !tree.Path(other).Overlaps(tree.Path(path)) })
	}
	for _, p := range []propose.Proposal{
		{Kind: propose.InSource, Paths: concerning(x.InSource)}, {Kind: propose.Agree, Paths: concerning(x.Agree)}, {Kind: propose.Unique, Paths: x.Unique},
	} {
		if covers(p.Paths, path) {
			found = append(found, p)
		}
	}
	for name, expression := range x.Holds {
		if reads(expression, path) {
			found = append(found, propose.Proposal{Kind: propose.Holds, Name: name, Expression: expression})
		}
	}
	for name, list := range x.InList {
		if paths := slices.Sorted(maps.Keys(list.Match)); covers(paths, path) {
			found = append(found, propose.Proposal{Kind: propose.InList, Name: name, Paths: paths, List: list})
		}
	}
	slices.SortFunc(found, func(a, b propose.Proposal) int { return cmp.Compare(keyOf(a), keyOf(b)) })
	return found
}

// keyOf names an expectation by its key in seam.toml.
func keyOf(p propose.Proposal) string { return cmp.Or(p.Name, p.Kind) }

// reads reports whether an expression uses the values at a path.
func reads(expression, path string) bool {
	e, err := expr.Compile(expression, nil, "")
	return err == nil && slices.ContainsFunc(e.Reads, tree.Path(path).Overlaps)
}
