package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store/internal/codec"
	"github.com/seam/seam/store/internal/index"
)

// settleDuplicates applies unique to the touched records, and to the later records that have their keys.
func (s *settler) settleDuplicates() error {
	if !s.anyComparer(func(c *comparer) bool { return len(c.familyKeys) > 0 }) {
		return nil
	}
	groups, err := s.groups(index.Uniques, s.uniqueHashes)
	if err != nil {
		return err
	}
	originals, unsettled := map[int]int{}, s.duplicates.Clone()
	for _, g := range groups {
		if s.isUncontested(&g) {
			continue
		}
		s.findDuplicates(&g, func(number, original int) {
			unsettled.AddInt(number)
			originals[number] = original
		})
		if err := s.ctx.Err(); err != nil {
			return err
		}
	}
	return s.reviseStandings(unsettled, func(r *Record, next *standing) {
		if next.duplicate = nil; originals[r.Number] != 0 {
			paths := s.comparer(r).unique.UniquePaths()
			next.duplicate = []engine.Doubt{{
				Kind: expect.Duplicate, Path: plainPath(paths[0]),
				Message: fmt.Sprintf("record %d has the same %s", originals[r.Number], strings.Join(paths, " and ")),
			}}
		}
	})
}

// keysOf returns the hash of a record's values under each key of its family for which it has them all.
func (s *settler) keysOf(r *Record) map[uint64]*uniqueKey {
	c := s.comparer(r)
	if c == nil || len(c.familyKeys) == 0 {
		return nil
	}
	value := r.validValue()
	if value == nil {
		return nil
	}
	hashes := make(map[uint64]*uniqueKey, len(c.familyKeys))
	for _, key := range c.familyKeys {
		if values, ok := key.UniqueKey(value); ok {
			hashes[xxhash.Sum64(codec.Encoder(nil).Number(c.family.Number).Text(key.name).Text(values))] = key
		}
	}
	return hashes
}

func (s *settler) uniqueHashes(r *Record) []uint64 { return slices.Collect(maps.Keys(s.keysOf(r))) }

// isUncontested reports whether a group is known to have no duplicate, before or now, as with
// the answers for one document. Its records then need not be read.
func (s *settler) isUncontested(g *group) bool {
	standing := 0
	for _, entry := range g.members {
		if !s.touched.ContainsInt(entry.Number()) || s.duplicates.ContainsInt(entry.Number()) {
			return false
		}
		if !s.aside.ContainsInt(entry.Number()) {
			standing++
		}
	}
	return standing <= 1
}

// findDuplicates finds the first record that holds a group's key, and calls found for each record whose
// standing may depend on that. original is 0 for one that is no duplicate.
func (s *settler) findDuplicates(g *group, found func(number, original int)) {
	var first *Record
	for _, entry := range g.members {
		// If the first has not changed, nor has any record before it, the untouched ones stand as they did.
		if first != nil && first.Number < g.firstTouched() && !s.touched.ContainsInt(entry.Number()) {
			continue
		}
		r := s.read(entry.Number())
		if r == nil || r.State == StateDiscarded || !s.hasKey(g, r.Number) {
			continue
		}
		// The key of an answer that lost is not its document's, unless the winner has it too.
		if first == nil && (r.SupersededBy == 0 || s.hasKey(g, r.SupersededBy)) {
			first = r
		}
		original := 0
		if first != nil && r.SupersededBy == 0 && r.Document() != first.Document() {
			original = first.Number
		}
		if (original != 0 || len(r.standing.duplicate) > 0) && s.keysOf(r)[g.hash] == s.comparer(r).unique {
			found(r.Number, original)
		}
	}
}

// hasKey reports whether a record has a group's key now.
func (s *settler) hasKey(g *group, number int) bool {
	if s.touched.ContainsInt(number) {
		i, found := slices.BinarySearchFunc(g.touched, number, func(key keyed, number int) int { return int(key.number) - number })
		return found && !g.touched[i].former
	}
	r := s.read(number)
	return r != nil && s.keysOf(r)[g.hash] != nil
}
