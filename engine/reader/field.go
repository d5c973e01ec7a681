package reader

import (
	"slices"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// field is what the reader has learned of one field. The exported parts are stored.
type field struct {
	Path tree.Path
	Form source.Form
	// Kind is that of most of its values.
	Kind tree.Kind
	// IsCopied means that its values stand in the source.
	IsCopied bool
	// IsAsPrinted means that its dates or amounts are spelled as the source spells them, and IsUnspaced that its codes have no spaces.
	IsAsPrinted, IsUnspaced bool
	// Size is the usual power of ten of an amount's first digit, and Scale the usual power by which it exceeds what is printed.
	Size, Scale int
	// IsNegative means that most of its amounts are.
	IsNegative bool
	// Stock has the values that were given for several sources and stand in none, as a prompt's example does.
	Stock []hash
	// Checksum names the check digits that its values have, or is "".
	Checksum  string
	Questions []*question

	// name stands for Path. item leads to the items that have the field, and within from each to its value.
	name   hash
	item   tree.Path
	within string
}

// prepare sets the parts that are not stored.
func (f *field) prepare() {
	f.name, f.item = linear.HashOf(string(f.Path)), f.Path.Item()
	f.within = string(f.Path[len(f.item):])
}

func (f *field) valueIn(it *item) *tree.Node { return it.value.At(f.within) }

func (f *field) isStock(value *tree.Node) bool { return slices.Contains(f.Stock, memberOf(value)) }

// question returns nil if the field is not asked about a topic.
func (f *field) question(about topic) *question {
	for _, q := range f.Questions {
		if q.Topic == about {
			return q
		}
	}
	return nil
}

// topic is what a question asks about a field's value.
type topic uint8

const (
	// whichPlace asks where it starts, if the source has it at all.
	whichPlace topic = iota
	// whichEnd asks where text that starts there ends.
	whichEnd
	// whatElse asks whether the source has another like it, which no item of its list has.
	whatElse
	// whichMember, whichSign and whichScale choose a class, by the words of the source.
	whichMember
	whichSign
	whichScale
)

func (t topic) hasClasses() bool { return t >= whichMember }

// question is one thing that the reader asks of each value of a field.
type question struct {
	Topic topic
	// Classes are the answers that a question of class has had, the commonest first.
	Classes []hash
	// Models has one that has learned from all but each fold, and last one that has learned from all.
	Models  [folds + 1]*model
	Trust   trust
	Lessons []lesson
}
