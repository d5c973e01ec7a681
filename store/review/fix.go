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
	fixes := differences("", &old, &edited)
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
	return differences("", old, edited)
}

// differences lists the smallest changes between two values, at folded paths. A nil value is absent.
func differences(pointer string, before, after *tree.Node) (fixes []engine.Fix) {
	switch {
	case before == nil:
		return []engine.Fix{{Path: tree.Fold(pointer), To: after.JSON()}}
	case after == nil:
		return []engine.Fix{{Path: tree.Fold(pointer), From: before.JSON()}}
	case tree.Equal(before, after):
		return nil
	case before.Kind != after.Kind || !before.IsContainer():
		return []engine.Fix{{Path: tree.Fold(pointer), From: before.JSON(), To: after.JSON()}}
	case before.Kind == tree.Array:
		return itemDifferences(pointer, before.Children, after.Children)
	}
	for i := range before.Children {
		key := before.Children[i].Key
		fixes = append(fixes, differences(tree.Join(pointer, key), &before.Children[i], after.Member(key))...)
	}
	for i := range after.Children {
		if key := after.Children[i].Key; before.Member(key) == nil {
			fixes = append(fixes, differences(tree.Join(pointer, key), nil, &after.Children[i])...)
		}
	}
	return fixes
}

// itemDifferences takes the first items that differ for the ones that were added or deleted.
func itemDifferences(pointer string, before, after []tree.Node) (fixes []engine.Fix) {
	for len(before)+len(after) > 0 {
		var old, edited *tree.Node
		same := len(before) > 0 && len(after) > 0 && tree.Equal(&before[0], &after[0])
		surplus := len(before) - len(after)
		if same || surplus >= 0 {
			old, before = &before[0], before[1:]
		}
		if same || surplus <= 0 {
			edited, after = &after[0], after[1:]
		}
		fixes = append(fixes, differences(pointer+"/*", old, edited)...)
	}
	return fixes
}
