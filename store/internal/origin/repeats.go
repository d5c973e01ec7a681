package origin

import (
	"cmp"
	"maps"
	"slices"
)

// deferRepeats finds the files that start with all of another, as a log does with its backup.
func (s *Survey) deferRepeats() error {
	ends, err := s.endsOfLikeFiles()
	for _, name := range s.in.Files() {
		f, sizes := s.files[name], []int64(nil)
		stored := cmp.Or(f.similar, f.mark, &Mark{}).Size
		for _, head := range f.heads {
			for size := range ends[head] {
				if size > stored {
					sizes = append(sizes, size)
				}
			}
		}
		if len(sizes) > 0 && err == nil {
			s.Later[name], err = s.repeats(name, slices.Sorted(slices.Values(sizes)), ends)
		}
	}
	maps.DeleteFunc(s.Later, func(_ string, isLater bool) bool { return !isLater })
	return err
}

// fileEnds holds the first file that ends with each head, size and sum.
type fileEnds map[uint64]map[int64]map[uint64]string

// endsOfLikeFiles reads to their ends the batch files that have items to load, and that start like another file.
func (s *Survey) endsOfLikeFiles() (fileEnds, error) {
	sharers := map[uint64]int{}
	if slices.ContainsFunc(s.in.Files(), s.in.IsBatch) {
		for _, f := range s.files {
			for _, head := range f.heads {
				sharers[head]++
			}
		}
	}
	ends := fileEnds{}
	for _, name := range s.in.Files() {
		// A mark ends before the last line break, so its head may be the last but one.
		f := s.files[name]
		if !s.in.IsBatch(name) || len(f.heads) < 2 || sharers[f.heads[len(f.heads)-2]] < 2 {
			continue
		}
		sample, err := s.in.Sample(name)
		if err != nil {
			return nil, err
		}
		end, err := sample.End()
		if err != nil {
			return nil, err
		}
		if f.mark != nil && f.mark.Size >= end.Size {
			continue
		}
		if ends[end.Head] == nil {
			ends[end.Head] = map[int64]map[uint64]string{}
		}
		if ends[end.Head][end.Size] == nil {
			ends[end.Head][end.Size] = map[uint64]string{}
		}
		if first := ends[end.Head][end.Size]; first[end.Sum] == "" {
			first[end.Sum] = name
		}
	}
	return ends, nil
}

func (s *Survey) repeats(name string, sizes []int64, ends fileEnds) (bool, error) {
	sample, err := s.in.Sample(name)
	if err != nil {
		return false, err
	}
	sums, err := sample.Sums(sizes)
	for _, head := range sample.Heads {
		for size, bySum := range ends[head] {
			if other := bySum[sums[size]]; other != "" && other != name {
				return true, err
			}
		}
	}
	return false, err
}
