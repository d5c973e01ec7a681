package reader

import (
	"slices"

	"github.com/seam/seam/engine/internal/linear"
)

// This file tells which documents are laid out alike.

// sameLayout is the share of their layouts that two such documents have in common.
const sameLayout = 0.6

// layout returns the first word of each cell that is not a figure. Most are labels.
func (p *page) layout() []linear.Feature {
	const most = 200
	if p.layoutWords != nil {
		return p.layoutWords
	}
	words := []linear.Feature{}
	for i := 0; i < len(p.cells) && len(words) < most; i++ {
		if c := &p.cells[i]; c.end > 0 && !p.words[c.first].isFigure {
			words = append(words, p.words[c.first].text.Feature())
		}
	}
	slices.Sort(words)
	p.layoutWords = slices.Compact(words)
	return p.layoutWords
}

// usualLabels returns the words that several layouts have, and the least share of them in all but the oddest layouts.
func (l *learner) usualLabels() (labels []linear.Feature, familiar float64) {
	const fewestSources, oddestOneIn = 3, 20
	counts := map[linear.Feature]int{}
	for _, r := range l.records {
		for _, word := range r.layout() {
			if counts[word]++; counts[word] == fewestSources {
				labels = append(labels, word)
			}
		}
	}
	slices.Sort(labels)
	shares := []float64{1}
	for _, r := range l.records {
		shares = append(shares, r.familiarity(labels))
	}
	slices.Sort(shares)
	return labels, shares[len(shares)/oddestOneIn]
}

// familiarity returns how much of the page's layout is among some labels, which are in order and may be many.
func (p *page) familiarity(labels []linear.Feature) float64 {
	return float64(countAmong(labels, p.layout())) / float64(max(len(p.layout()), 1))
}

// shareOf returns how much of some features, which are in order, is among others.
func shareOf(some, others []linear.Feature) float64 {
	return float64(countAmong(some, others)) / float64(max(len(some), 1))
}

func countAmong(ordered, others []linear.Feature) (shared int) {
	for _, feature := range others {
		_, found := slices.BinarySearch(ordered, feature)
		shared += count(found)
	}
	return shared
}

// mostTitles is how many of a page's first cells may be its title.
const mostTitles = 16

// titlesOf returns those of an answer's first cells that have one of only a few texts in its layout, if the
// record's classes do not set it apart already.
func (l *learner) titlesOf(own *answer) (titles []hash) {
	const mostTexts = 3
	alike := slices.DeleteFunc(slices.Clone(l.records), func(r record) bool { return !r.hasLayout(own.layout()) })
	if 2*len(slices.DeleteFunc(slices.Clone(alike), func(r record) bool { return !slices.Equal(r.classes, own.classes) })) <= len(alike) {
		return nil
	}
	for i, c := range own.cells[:min(len(own.cells), mostTitles)] {
		texts := map[hash]bool{}
		for _, other := range alike {
			texts[other.cells[min(i, len(other.cells)-1)].text] = true
		}
		if 1 < len(texts) && len(texts) <= min(mostTexts, len(alike)/2) && c.text == c.kinds {
			titles = append(titles, c.text)
		}
	}
	return titles
}

func (p *page) hasTitles(titles []hash) bool {
	return !slices.ContainsFunc(titles, func(title hash) bool {
		return !slices.ContainsFunc(p.cells[:min(len(p.cells), 2*mostTitles)], func(c cell) bool { return c.text == title })
	})
}

func (p *page) hasLayout(layout []linear.Feature) bool {
	return min(shareOf(layout, p.layout()), shareOf(p.layout(), layout)) >= sameLayout
}
