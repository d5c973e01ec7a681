package edit

import (
	"slices"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/shell"
)

// Move asks where to move the value at a path, with all that it holds. The places where it
// would leave the fewest faults come first.
func (t Target) Move(path string) {
	if path == "" {
		t.Shell.Warn("The whole value cannot be moved.")
		return
	}
	t.Shell.Do("Looking for places", func(work *shell.Task) (func(), error) {
		options := t.moves(work, path)
		typed := func(pointer string) (dialog.Option, bool) {
			return t.moveOption(path, pointer), strings.HasPrefix(pointer, "/")
		}
		return func() {
			dialog.PickOrType(t.Shell, "Move "+path, "Pick its new place, or type any path. A new last step renames it.", options, typed)
		}, work.Err()
	})
}

func (t Target) moveOption(from, to string) dialog.Option {
	return dialog.Option{Label: to, Take: func() {
		t.Shell.Do("Saving", func(work *shell.Task) (func(), error) {
			whole, landed, err := review.Moved(t.Value, from, to)
			if err != nil {
				return nil, err
			}
			return t.save(work, whole.JSON(), landed)
		})
	}}
}

// moves returns the places for the value at from, the best first.
func (t Target) moves(work *shell.Task, from string) []dialog.Option {
	// Each try validates the whole value, so a large one gets fewer.
	const mostPlaces, bytesToTry = 500, 2 << 20
	places := review.Destinations(t.Value, t.Engine.Schema().Root(), from)
	places = places[:min(len(places), mostPlaces)]
	options, change := make([]dialog.Option, len(places)), map[string]int{}
	before := len(t.Engine.Validate(string(t.Record.Value())).Faults)
	for i, to := range places {
		options[i] = t.moveOption(from, to)
		if i*len(t.Record.Value()) > bytesToTry || work.Err() != nil {
			continue
		}
		whole, landed, err := review.Moved(t.Value, from, to)
		switch {
		case err != nil:
		case t.Engine.Schema().Root().At(whole, landed).Types() == schema.AnyType: // a fault would only be hidden there
			options[i].Detail = "not in the schema"
		default:
			after := len(t.Engine.Validate(string(whole.JSON())).Faults)
			change[to], options[i].Detail = after-before, describeFaults(before, after)
		}
	}
	slices.SortStableFunc(options, func(a, b dialog.Option) int { return change[a.Label] - change[b.Label] })
	return options
}

func describeFaults(before, after int) string {
	switch {
	case after == before:
		return ""
	case after == 0:
		return "makes it valid"
	case after < before:
		return "fewer faults"
	}
	return "more faults"
}
