package recordview

import (
	"strings"

	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/paint"
)

// drawProse puts what the model wrote around its answer under the fields, and returns the room left.
// It takes the rows that they do not need, or an eighth. The model's last words have the first claim.
func (s *sheet) drawProse(area paint.Area) paint.Area {
	const mostRows = 4
	room := min(mostRows, max(area.H-s.fields.Len(), area.H/8))
	var rows []paint.Line
	for i := len(s.prose) - 1; i >= 0 && len(rows) < room; i-- {
		words := strings.Fields(tree.Shorten(s.prose[i], room*area.W))
		rows = append(paint.In(paint.Muted, "» "+strings.Join(words, " ")).Wrap(area.Pad().W, room-len(rows)), rows...)
	}
	fields, foot := area.SplitRows(area.H - len(rows))
	foot.Pad().Lines(rows)
	return fields
}
