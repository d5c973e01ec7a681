package fields

import "slices"

// layOut lists the rows that no fold hides, and puts the cursor on a row, or on the fold that hides it.
func (v *View) layOut(current int) {
	v.shown = v.shown[:0]
	for at := v.first; at < len(v.rows); at++ {
		if v.shown = append(v.shown, int32(at)); v.rows[at].folded {
			at = int(v.rows[at].end) - 1
		}
	}
	row, found := slices.BinarySearch(v.shown, int32(current))
	if v.Row = row; !found {
		v.Row = max(0, row-1)
	}
}

func (v *View) foldable(at int) bool { return at >= v.first && int(v.rows[at].end) > at+1 }

// foldToFit folds the deepest lists and objects until the value fits some rows. It leaves the
// top level open, and whatever is all that its holder has, or there would be nothing to read.
func (v *View) foldToFit(room int) {
	var rowsAtDepth [256]int
	for at := v.first; at < len(v.rows); at++ {
		rowsAtDepth[v.rows[at].depth]++
	}
	depth := 2
	for used := rowsAtDepth[0] + rowsAtDepth[1] + rowsAtDepth[2]; depth+1 < len(rowsAtDepth); depth++ {
		if used += rowsAtDepth[depth+1]; used > room {
			break
		}
	}
	for at := range v.rows {
		r := &v.rows[at]
		r.folded = int(r.depth) >= depth && v.foldable(at) && len(v.rows[r.parent].node.Children) > 1
	}
}

// Fold folds the list or object under the cursor, or else moves to the one that holds it.
func (v *View) Fold() {
	at := v.at()
	if r := &v.rows[at]; v.foldable(at) && !r.folded {
		r.folded = true
	} else if int(r.parent) >= v.first {
		at = int(r.parent)
	}
	v.layOut(at)
}

// Unfold unfolds the list or object under the cursor, or else moves into it.
func (v *View) Unfold() {
	at := v.at()
	if v.rows[at].folded {
		v.rows[at].folded = false
	} else if v.foldable(at) {
		at++
	}
	v.layOut(at)
}

// Toggle folds or unfolds the list or object under the cursor.
func (v *View) Toggle() {
	at := v.at()
	v.rows[at].folded = !v.rows[at].folded && v.foldable(at)
	v.layOut(at)
}

// ToggleAll unfolds everything or, if nothing is folded, folds everything.
func (v *View) ToggleAll() {
	fold := v.Len() == len(v.rows)-v.first
	for at := range v.rows {
		v.rows[at].folded = fold && v.rows[at].depth > 0 && v.foldable(at)
	}
	v.layOut(v.at())
}

// Nested reports whether there is anything to fold.
func (v *View) Nested() bool { return v.nested }

// FoldLike folds what is folded in a view of an earlier value, and unfolds what is not.
func (v *View) FoldLike(old *View) {
	folded := map[string]bool{}
	for _, at := range old.shown {
		if old.foldable(int(at)) {
			folded[old.field(int(at)).Path] = old.rows[at].folded
		}
	}
	for at := v.first; at < len(v.rows); at++ {
		if !v.foldable(at) {
			continue
		}
		if was, known := folded[v.field(at).Path]; known {
			v.rows[at].folded = was
		}
		if v.rows[at].folded {
			at = int(v.rows[at].end) - 1
		}
	}
	v.layOut(v.at())
}
