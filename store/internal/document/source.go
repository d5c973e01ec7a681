package document

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// MostAnswers is how many records may have a source that is their own, and how many a rerun is sought among.
const MostAnswers = 1000

// AreCopiedFrom reports whether the answers under several ids are about the source that they share, as those
// to the questions on one article are. They are not if it is a prompt, as when the documents are images.
// answers holds the readings of the source's records, by id. Of the ids whose answers could be copied, at least half must be.
func AreCopiedFrom(text string, answers map[string][]*agree.Answer) bool {
	matcher := source.New(text)
	copiesByID, givers := map[string]copies{}, map[string]int{}
	for id, readings := range answers {
		copiesByID[id] = copiesOf(readings, matcher)
		for key := range copiesByID[id].keys {
			givers[key]++
		}
	}
	var able, copying int
	for _, c := range copiesByID {
		// A prompt has the labels to choose from, but then many ids give each of them.
		mostGivers := 1
		if c.isDetailed {
			mostGivers = mostCopies
		}
		if slices.ContainsFunc(slices.Collect(maps.Keys(c.keys)), func(key string) bool { return givers[key] <= mostGivers }) {
			copying++
		}
		if c.hasValues {
			able++
		}
	}
	return copying > 0 && 2*copying >= able
}

// mostCopies is under how many ids one document may have been sent, as a resent invoice is.
const mostCopies = 4

// copies is what the answers under one id have taken from their source.
type copies struct {
	keys map[string]bool
	// hasValues is false for answers that are all choices, such as yes or no. isDetailed means that most
	// of some answer's values are in the source, and several are more than labels.
	hasValues, isDetailed bool
}

func copiesOf(answers []*agree.Answer, matcher *source.Source) copies {
	// A rating from 1 to 10 stands in any text.
	const shortest = 3
	c := copies{keys: map[string]bool{}}
	for _, a := range answers {
		var values, found, specific int
		eachValue(a, func(_ string, value *tree.Node, shape *schema.Shape) {
			if len(shape.Enum()) > 0 || !source.Findable(value) || len(value.Text) < shortest {
				return
			}
			values++
			if _, stands := matcher.Find(value); !stands {
				return
			}
			found++
			c.keys[agree.Rules{}.Key(value, shape)] = true
			if isSpecific(value.Text) {
				specific++
			}
		})
		c.hasValues, c.isDetailed = c.hasValues || values > 0, c.isDetailed || 2*found > values && specific > 1
	}
	return c
}

// isSpecific is true of a figure, a code or a phrase, and not of a label such as "billing" or "very urgent".
func isSpecific(text string) bool {
	const longestLabel = 3
	return strings.ContainsFunc(text, unicode.IsDigit) || len(strings.Fields(text)) > longestLabel
}

// eachValue visits the values of an answer that hold no others, each with its folded path.
func eachValue(a *agree.Answer, visit func(path string, value *tree.Node, shape *schema.Shape)) {
	var walk func(string, *tree.Node, *schema.Shape)
	walk = func(path string, value *tree.Node, shape *schema.Shape) {
		if !value.IsContainer() {
			visit(path, value, shape)
		}
		for i := range value.Children {
			if child := &value.Children[i]; value.Kind == tree.Array {
				walk(tree.Join(path, tree.Wildcard), child, shape.Item(i))
			} else {
				walk(tree.Join(path, child.Key), child, shape.Member(child.Key))
			}
		}
	}
	if a.Value != nil {
		walk("", a.Value, a.Shape)
	}
}
