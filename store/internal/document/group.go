// Package document decides which records answer one document, and which answer stands for it.
// It is functions of the records alone, with no I/O, so that the outcome does not depend on
// the order or the size of the loads.
package document

import (
	"cmp"
	"slices"

	"github.com/seam/seam/engine/agree"
	"github.com/seam/seam/engine/tree"
)

// Record is what can tie a record to others that have its schema and its id. A tie of 0 is none.
type Record struct {
	Number int
	// Reply is the same for the choices of one reply.
	Reply int
	// Source is the same for records that have one source, if that source is their own.
	Source int
	// Kept is a document that the record must stay in: a person has weighed it there, or an earlier release put it there.
	Kept int
	// Rerun means that the record was declared to answer the document that has its id.
	Rerun bool
}

// Group takes records that have one schema and id, in the order of their numbers. It returns their
// documents in that order too, each as the numbers of its answers.
//
// A rerun joins the one document before it. Where there are several, it cannot tell which, and joins none.
func Group(records []Record) (documents [][]int) {
	// leaders leads from each record towards the first of its document.
	leaders := make([]int, len(records))
	leader := func(i int) int {
		for leaders[i] != i {
			i = leaders[i]
		}
		return i
	}
	type tie struct{ kind, value int }
	firstWith := map[tie]int{}
	for i, r := range records {
		leaders[i] = i
		for kind, value := range []int{r.Reply, r.Source, r.Kept} {
			if first, known := firstWith[tie{kind, value}]; known {
				ours, theirs := leader(i), leader(first)
				leaders[max(ours, theirs)] = min(ours, theirs)
			} else if value != 0 {
				firstWith[tie{kind, value}] = i
			}
		}
	}
	places := make([]int, len(records))
	for i, r := range records {
		switch first := leader(i); {
		case first != i:
			places[i] = places[first]
		case r.Rerun && len(documents) == 1:
			places[i] = 0
		default:
			places[i], documents = len(documents), append(documents, nil)
		}
		documents[places[i]] = append(documents[places[i]], r.Number)
	}
	return slices.Clip(documents)
}

// PairCalls takes the tool calls of each message that answers one request. It returns, for all the calls
// in order, a number that those about one thing share. Models make their calls in any order.
func PairCalls(messages [][]*agree.Answer) (documents []int) {
	firsts := tree.Node{Kind: tree.Array}
	for _, message := range messages {
		calls := tree.Node{Kind: tree.Array}
		for _, call := range message {
			calls.Children = append(calls.Children, *cmp.Or(call.Value, &tree.Node{}))
		}
		for i, partner := range (agree.Rules{}).Pair(&calls, &firsts) {
			if partner < 0 {
				partner, firsts.Children = len(firsts.Children), append(firsts.Children, calls.Children[i])
			}
			documents = append(documents, partner)
		}
	}
	return documents
}
