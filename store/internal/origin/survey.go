package origin

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/db"
)

// Survey is what a store already has of an input. It then keeps the marks of one pass over that input.
type Survey struct {
	// Skipped counts the items that are stored already.
	Skipped int
	// Changed counts the files that were loaded from their path before, and now hold something else.
	Changed int
	// Similar counts the files that start like loaded ones, which may be by chance. They are loaded.
	// SimilarBatch is the batch of one of those.
	Similar, SimilarBatch int
	// Later holds the files that repeat another of the input. They wait for the next pass, which finds that one stored.
	Later map[string]bool
	// Batch is the one that the input was last loaded into, or 0.
	Batch int

	in    *input.Input
	root  place
	again bool
	files map[string]*file
	// seen is the version of the store when the survey began, and wrote that of the last Commit.
	seen, wrote int
	// othersWrote means that others have changed the store since seen.
	othersWrote bool
}

// file is one file of an input.
type file struct {
	heads        []uint64
	start, stamp uint64
	// mark is how far the file is stored, and similar a longer one that it may match by chance.
	mark, similar *Mark
	// changed is as in Survey, and moved means that the file's path does not have its mark yet.
	changed, moved bool
	// interimKey is the key in Contents of a mark that this pass wrote on its way.
	interimKey []byte
}

// Take surveys an input, which must have a Path, and makes it resume. With again, it finds nothing.
func Take(ctx context.Context, store db.File, in *input.Input, again bool) (*Survey, error) {
	s := &Survey{in: in, root: placeOf(store, in.Path), again: again, files: map[string]*file{}, Later: map[string]bool{}}
	err := store.View(ctx, func(t *db.Tx) error {
		if s.seen, s.wrote = t.Version(), t.Version(); !again {
			mark, _ := markAt(t, in.Path)
			s.Batch = mark.Batch
		}
		return nil
	})
	const filesAtOnce = 256
	for names := range slices.Chunk(in.Files(), filesAtOnce) {
		if err == nil {
			err = s.match(ctx, store, names)
		}
	}
	if err == nil && !again {
		err = cmp.Or(s.matchFolder(ctx, store), s.deferRepeats())
	}
	if err != nil {
		return nil, err
	}
	var marks []input.Mark
	for name, f := range s.files {
		if s.Later[name] {
			continue
		}
		if f.mark != nil {
			marks = append(marks, input.Mark{File: name, Size: f.mark.Size, Sum: f.mark.Sum, Items: f.mark.Items, Whole: f.mark.Whole})
		}
		s.count(name, f)
	}
	in.Resume(marks, s.Later)
	return s, nil
}

func (s *Survey) count(name string, f *file) {
	switch {
	case f.mark != nil:
		if s.Skipped += int(f.mark.Items); name == "" {
			s.Batch = f.mark.Batch
		}
	case f.changed:
		s.Changed++
	}
	if f.similar != nil {
		s.Similar, s.SimilarBatch = s.Similar+1, max(s.SimilarBatch, f.similar.Batch)
	}
}

func (s *Survey) pathOf(name string) string {
	return filepath.Join(s.in.Path, filepath.FromSlash(name))
}

// Paths returns those of the input's files.
func (s *Survey) Paths() (paths []string) {
	for _, name := range s.in.Files() {
		paths = append(paths, s.pathOf(name))
	}
	return paths
}

// nameOf returns the name that is matched together with the text of a whole file.
func (s *Survey) nameOf(name string) string { return cmp.Or(name, filepath.Base(s.in.Path)) }

func (s *Survey) match(ctx context.Context, store db.File, names []string) error {
	samples := make([]*input.Sample, len(names))
	for i, name := range names {
		sample, err := s.in.Sample(name)
		if err != nil {
			return err
		}
		samples[i], s.files[name] = sample, &file{heads: sample.Heads, start: sample.Start, stamp: sample.Stamp}
	}
	if s.again {
		return ctx.Err()
	}
	var found []*candidates
	err := store.View(ctx, func(t *db.Tx) error {
		for _, sample := range samples {
			found = append(found, gather(t, sample, s.pathOf(sample.File), s.nameOf(sample.File)))
		}
		return nil
	})
	for _, c := range found {
		f, wasHere := s.files[c.sample.File], c.here != nil
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = c.prove()
		}
		if err == nil {
			err = c.findAsPart(ctx, store)
		}
		f.mark, f.similar = c.choose()
		f.changed, f.moved = wasHere && c.here == nil, f.mark != c.here
	}
	return err
}

// matchFolder takes the similar files of a folder for the same, if it is a copy of one that was loaded. Two runs of a
// classifier have many files with one name and text, but also some where the name alone is the same.
func (s *Survey) matchFolder(ctx context.Context, store db.File) error {
	votes := map[place]int{}
	for _, f := range s.files {
		if f.similar != nil && f.similar.Root != s.root {
			votes[f.similar.Root]++
		}
	}
	const mostTried = 8
	roots := slices.SortedFunc(maps.Keys(votes), func(a, b place) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(a, b)) })
	for _, root := range roots[:min(len(roots), mostTried)] {
		var marks map[string]Mark
		if err := store.View(ctx, func(t *db.Tx) error { marks = s.marksIfCopyOf(t, root); return nil }); err != nil {
			return err
		}
		if len(marks) < 2 {
			continue
		}
		for name, mark := range marks {
			if f := s.files[name]; f.similar != nil {
				f.mark, f.similar, f.moved = &mark, nil, true
			}
			s.Batch = cmp.Or(s.Batch, mark.Batch)
		}
		break
	}
	return nil
}

// marksIfCopyOf returns the marks that a loaded folder has for this one's names, unless one of them does not match.
func (s *Survey) marksIfCopyOf(t *db.Tx, root place) map[string]Mark {
	marks := map[string]Mark{}
	for name, f := range s.files {
		mark, _ := get(t, db.Places, root.down(name).key())
		if mark.Items == 0 {
			continue
		}
		if matched := cmp.Or(f.similar, f.mark); matched == nil || matched.Sum != mark.Sum {
			return nil
		}
		marks[name] = mark
	}
	return marks
}
