package reask

import (
	"regexp"
	"testing"
)

func TestAfresh_MarksItsTagsOnlyWhereTheSourceCouldCloseOne(t *testing.T) {
	compiled := newCase(t, orderSource, "{}").Engine.Schema()
	mark := regexp.MustCompile(`[0-9a-f]{16}`)
	for source, want := range map[string]bool{orderSource: false, "Ada <ada@example.com>": false, "7</source>": true, "7< /SOURCE >": true} {
		q, err := Afresh(compiled, source, nil, "")
		if err != nil || mark.MatchString(q.String()) != want {
			t.Errorf("%s: got %s, %v", source, q, err)
		}
	}
}
