package reader

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// Knowledge is what a reader has learned. It has weights, hashes, paths and expressions, and no text of any record.
type Knowledge struct{ stored }

type stored struct {
	// Sources are those of the sample, in order.
	Sources []hash
	// Labels are the words of layouts that several of those have, in order. Nearly all have at least the share Familiar of theirs among them.
	Labels   []linear.Feature
	Familiar float64
	Fields   []*field
	Checks   []Check
	// Corrected counts the examples that a person corrected.
	Corrected int
}

// IsZero reports whether there is nothing to apply.
func (k *Knowledge) IsZero() bool { return k == nil || len(k.Fields)+len(k.Checks) == 0 }

// Sampled returns how many different sources it was learned from. k may be nil.
func (k *Knowledge) Sampled() int {
	if k == nil {
		return 0
	}
	return len(k.Sources)
}

// Corrections returns how many of its examples a person had corrected.
func (k *Knowledge) Corrections() int { return k.Corrected }

// Skill is how well the reader knows one field.
type Skill struct {
	Path tree.Path `json:"path"`
	// Agreed counts those of the Asked values in the sample that it would have given too. Both are 0 if it does not read the field.
	Agreed int `json:"agreed"`
	Asked  int `json:"asked"`
	// IsReliable means that this is enough for it to hold a record.
	IsReliable bool `json:"reliable"`
	// Lessons counts the corrections that it applies by themselves.
	Lessons int `json:"lessons"`
	// Checksum names the check digits that it tests, or is "".
	Checksum string `json:"checksum,omitempty"`
}

// CanHelp is false of a field whose values the reader seldom finds, as when each record answers another question.
func (s Skill) CanHelp() bool {
	return s.Lessons > 0 || s.Checksum != "" || s.IsReliable
}

// Skills describes each field that the reader knows anything of.
func (k *Knowledge) Skills() (skills []Skill) {
	for _, f := range k.Fields {
		skill := Skill{Path: f.Path, Checksum: f.Checksum}
		for i, q := range f.Questions {
			if i == 0 {
				skill.Agreed, skill.Asked, skill.IsReliable = q.Trust.Agreed, q.Trust.Asked, len(k.Sources) >= FewestExamples && q.isReliable()
			}
			skill.Lessons += len(q.Lessons)
		}
		skills = append(skills, skill)
	}
	return skills
}

// WithLessonsOf returns the knowledge with the lessons of another, which may be nil, ahead of its own.
func (k *Knowledge) WithLessonsOf(other *Knowledge) *Knowledge {
	if other == nil || other.Corrected == 0 {
		return k
	}
	with := &Knowledge{k.stored}
	with.Fields = slices.Clone(k.Fields)
	for _, taught := range other.Fields {
		i := slices.IndexFunc(with.Fields, func(f *field) bool { return f.Path == taught.Path })
		if i < 0 {
			with.Fields = append(with.Fields, taught)
			continue
		}
		f := *with.Fields[i]
		f.Questions = slices.Clone(f.Questions)
		for j, q := range f.Questions {
			if same := taught.question(q.Topic); same != nil && f.Form == taught.Form {
				f.Questions[j] = new(*q)
				f.Questions[j].Lessons = slices.Concat(same.Lessons, q.Lessons)
			}
		}
		with.Fields[i] = &f
	}
	return with
}

// version changes with the features, since weights mean nothing under others.
const version = "seam reader 1"

// ErrOtherVersion is that of Decode for what another release wrote.
var ErrOtherVersion = errors.New("it was written by another release of seam")

// Encode returns the knowledge as gzipped JSON, or nil if it is zero.
func (k *Knowledge) Encode() []byte {
	if k.IsZero() {
		return nil
	}
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Comment = version
	// Nothing here can fail: the types all encode, and a buffer takes any write.
	_ = json.NewEncoder(w).Encode(k.stored)
	_ = w.Close()
	return out.Bytes()
}

// Decode reads what Encode wrote, and refuses anything else.
func Decode(data []byte) (*Knowledge, error) {
	const largest = 256 << 20
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if r.Comment != version {
		return nil, ErrOtherVersion
	}
	k := new(Knowledge)
	text, err := io.ReadAll(io.LimitReader(r, largest))
	if err == nil {
		err = json.Unmarshal(text, &k.stored)
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	for _, f := range k.Fields {
		if !f.isWhole() {
			return nil, errors.New("it is damaged: a field lacks a part")
		}
		f.prepare()
	}
	return k, nil
}

func (f *field) isWhole() bool {
	if f == nil || f.Form > source.Date || slices.Contains(f.Questions, nil) {
		return false
	}
	if _, err := tree.ParsePath(string(f.Path)); err != nil {
		return false
	}
	return !slices.ContainsFunc(f.Questions, func(q *question) bool {
		lacksModel := slices.ContainsFunc(q.Models[:], func(m *model) bool { return m == nil || len(m.Gaps) != len(m.Weights) })
		lacksPlace := q.Topic != whichMember && (!f.IsCopied || f.question(whichPlace) == nil)
		return lacksModel || lacksPlace || q.Topic > whichScale || q.Topic.hasClasses() != (len(q.Classes) > 1) || q.Trust.Unsure <= 0
	})
}
