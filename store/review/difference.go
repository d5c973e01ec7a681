package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
)

// FixBetween returns the fix that turns one value into the other. It fails, saying
// why, unless they differ by one old value that was replaced or deleted.
func FixBetween(before, after json.RawMessage) (engine.Fix, error) {
	old, oldErr := engine.Parse(string(before))
	edited, editedErr := engine.Parse(string(after))
	if oldErr != nil || editedErr != nil {
		return engine.Fix{}, errors.New("there is no old value to look for in other records")
	}
	fixes := differences(&old, &edited)
	if len(fixes) == 0 {
		return engine.Fix{}, errors.New("nothing was changed: edit a value first")
	}
	fix := fixes[0]
	for _, other := range fixes {
		switch {
		case other.From == nil:
			return engine.Fix{}, fmt.Errorf("%s had no old value, and what is missing from one record is not what is missing from another", other.Path)
		case other.Path != fix.Path || !bytes.Equal(other.From, fix.From) || !bytes.Equal(other.To, fix.To):
			return engine.Fix{}, fmt.Errorf("more than one value was changed, at %s and %s", showPath(fix.Path), showPath(other.Path))
		}
	}
	return fix, nil
}

// Differences lists the smallest changes from one value to another, at folded paths. It
// lists none if either is not JSON.
func Differences(before, after json.RawMessage) []engine.Fix {
	old, edited := store.Tree(before), store.Tree(after)
	if old == nil || edited == nil {
		return nil
	}
	return differences(old, edited)
}

func differences(before, after *tree.Node) (fixes []engine.Fix) {
	for _, pair := range tree.Compare(before, after) {
		fix := engine.Fix{Path: tree.Fold(pair.Path)}
		if pair.Before != nil {
			fix.From = pair.Before.JSON()
		}
		if pair.After != nil {
			fix.To = pair.After.JSON()
		}
		fixes = append(fixes, fix)
	}
	return fixes
}
