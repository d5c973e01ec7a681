package field

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/internal/place"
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
}

// SurveyOf returns the survey of a schema, or nil.
func SurveyOf(surveys []learn.Survey, name string) *learn.Survey {
	if i := slices.IndexFunc(surveys, func(v learn.Survey) bool { return v.Schema == name }); i >= 0 {
		return &surveys[i]
	}
	return nil
}

// LearntOf picks out of a survey, which may be nil, what concerns one path.
func LearntOf(survey *learn.Survey, path string) (learnt Learnt) {
	if survey == nil {
		return learnt
	}
	share := func(s propose.Share) *float64 {
		if s.Whole == 0 {
			return nil
		}
		return new(s.Fraction())
	}
	if i := slices.IndexFunc(survey.Fields, func(f propose.Field) bool { return f.Path == path }); i >= 0 {
		learnt.InSource, learnt.Agree = share(survey.Fields[i].InSource), share(survey.Fields[i].Agree)
	}
	learnt.Expected = expectedAt(survey.Expected, path)
	for _, p := range survey.Proposals {
		if covers(p.Paths, path) {
			p.Meet, p.Held = survey.Estimate(p.Meet), survey.Estimate(p.Held)
			learnt.Proposals = append(learnt.Proposals, p)
		}
	}
	return learnt
}

func covers(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return store.PathsOverlap(other, path) })
}

// expectedAt names a path's expectations by their keys in seam.toml.
func expectedAt(x engine.Expectations, path string) (names []string) {
	for name, paths := range map[string][]string{propose.InSource: x.InSource, propose.Agree: x.Agree, propose.Unique: x.Unique} {
		if covers(paths, path) {
			names = append(names, name)
		}
	}
	label := place.Label(path)
	key := regexp.MustCompile(`(^|[^\pL\d_])` + regexp.QuoteMeta(strings.ToValidUTF8(label[strings.LastIndexByte(label, '/')+1:], "")) + `($|[^\pL\d_(])`)
	for name, expression := range x.Holds {
		if key.MatchString(expression) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
