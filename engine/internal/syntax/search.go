package syntax

import (
	"maps"
	"slices"

	"github.com/seam/seam/engine/internal/edit"
	"github.com/seam/seam/engine/rule"
)

// maxRuns bounds the search for the readings of one value.
const maxRuns = 256

// search holds the decisions of the current run, and those still to be tried.
type search struct {
	decisions []decision
	decided   int
	// A missing or extra bracket shows only later, so where it belongs is found by forks:
	// the children before which a container could close, and the closers that could be dropped.
	forks []fork
	// mendedChains holds each frame.chain that a bracket repair touched in this run.
	mendedChains []int
	lastClosed   int
	// suspects are the forks that could have caused the repairs of a reading with no problem.
	suspects []suspect
	// forced is the offset of the fork that this run takes, or -1.
	forced int
	// mostEdits is the number of repairs to brackets past which a fork is given up.
	mostEdits int
}

type decision struct{ taken, options int }

type fork struct{ offset, chain int }

// suspect is a fork, with the number of repairs to brackets in the reading that it was found in.
type suspect struct{ offset, repairs int }

// Read returns the readings of the value at start that need the fewest repairs to brackets,
// the plainest first. There is at least one.
func (p *Parser) Read(start int, options Options) []Reading {
	p.options = options
	p.search = search{decisions: p.decisions[:0], forks: p.forks[:0], suspects: p.suspects[:0], mendedChains: p.mendedChains[:0], forced: -1}
	readings := p.readings.Keep(p.run(start))
	first := &readings[0]
	mendsBrackets := first.bracketEdits > 0 && !first.CutOff
	// Where the plainest reading is sound as far as it goes, the text is cut off.
	justEnds := first.CutOff && first.bracketEdits == 0 && len(first.Problems) == 1
	hasOthers := len(p.decisions) > 0 || mendsBrackets
	if options.NoLookahead || options.Strict || justEnds || !hasOthers {
		return readings
	}
	readings, complete := p.explore(start, append(p.tried[:0], *first))
	// A fork may rival a sound reading, but is too far-fetched to rescue a text that has none.
	repairs := fewestSoundRepairs(readings)
	if complete && repairs > 0 {
		readings, complete = p.exploreForks(start, readings, repairs)
	}
	p.tried, readings = readings, p.readings.Keep(cheapest(readings)...)
	if !complete {
		for i := range readings {
			readings[i].Problems = append(readings[i].Problems, tooManyReadings(&readings[i]))
		}
	}
	return readings
}

func tooManyReadings(r *Reading) edit.Problem {
	const message = "the text has too many possible readings to try them all"
	if r.bracketEdits > 0 {
		return edit.Problem{Kind: rule.FaultAmbiguousBracket, Guess: rule.AmbiguousBracket, Offset: r.Start, Message: message}
	}
	return edit.Problem{Kind: rule.FaultAmbiguousQuote, Guess: rule.AmbiguousQuote, Offset: r.Start, Message: message}
}

// explore runs every other combination of the last run's decisions.
func (p *Parser) explore(start int, readings []Reading) (_ []Reading, complete bool) {
	for p.nextCombination() {
		if len(readings) >= maxRuns || !p.canAfford(&readings[0]) {
			return readings, false
		}
		readings = append(readings, p.run(start))
	}
	return readings, true
}

// canAfford keeps half of the allowance for the rest of the text, and bounds the memory
// that the readings of a large value hold.
func (p *Parser) canAfford(r *Reading) bool {
	return p.work+r.End-r.Start < workToStart/2+4*len(p.Text)
}

func (p *Parser) nextCombination() bool {
	p.decisions, p.decided = p.decisions[:p.decided], 0
	for last := len(p.decisions) - 1; last >= 0; last-- {
		if d := &p.decisions[last]; d.taken+1 < d.options {
			d.taken++
			p.decisions = p.decisions[:last+1]
			return true
		}
	}
	p.decisions = p.decisions[:0]
	return false
}

// fewestSoundRepairs returns the fewest repairs to brackets among the readings that make some
// and have no problem, or 0.
func fewestSoundRepairs(readings []Reading) int {
	fewest := 0
	for i := range readings {
		if r := &readings[i]; len(r.Problems) == 0 && r.bracketEdits > 0 && (fewest == 0 || r.bracketEdits < fewest) {
			fewest = r.bracketEdits
		}
	}
	return fewest
}

// exploreForks tries each fork that could have caused a bracket repair, one at a time.
func (p *Parser) exploreForks(start int, readings []Reading, mostEdits int) (_ []Reading, complete bool) {
	for _, offset := range p.forksToTry(mostEdits) {
		if len(readings) >= maxRuns || !p.canAfford(&readings[0]) {
			return readings, false
		}
		p.decisions, p.decided, p.forced, p.mostEdits = p.decisions[:0], 0, offset, mostEdits
		readings, complete = p.explore(start, append(readings, p.run(start)))
		if !complete {
			return readings, false
		}
	}
	return readings, true
}

// noteSuspects ends a run.
func (p *Parser) noteSuspects() {
	if len(p.mendedChains) > 0 && len(p.reading.Problems) == 0 {
		slices.Sort(p.mendedChains)
		for _, f := range p.forks {
			if _, isMended := slices.BinarySearch(p.mendedChains, f.chain); isMended {
				p.suspects = append(p.suspects, suspect{f.offset, p.reading.bracketEdits})
			}
		}
	}
	p.forks, p.mendedChains, p.lastClosed = p.forks[:0], p.mendedChains[:0], 0
}

// forksToTry returns the offsets of the suspects of the readings with the fewest repairs.
func (p *Parser) forksToTry(mostEdits int) []int {
	var offsets []int
	for _, s := range p.suspects {
		if s.repairs <= mostEdits {
			offsets = append(offsets, s.offset)
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

// cheapest drops the readings that need more repairs to brackets than a whole one with the
// same strings and the same end does. Else a far-fetched reading could pass just because it hides a real
// fault from the schema.
func cheapest(readings []Reading) []Reading {
	type span struct{ laterEnds, end int }
	least := map[span]int{}
	for i := range readings {
		r := &readings[i]
		if edits, seen := least[span{r.laterEnds, r.End}]; !r.Broken && !r.CutOff && (!seen || r.bracketEdits < edits) {
			least[span{r.laterEnds, r.End}] = r.bracketEdits
		}
	}
	if len(least) == 0 {
		return readings[:1]
	}
	// A reading that needs fewer repairs, and then breaks off for another reason, is the likelier.
	fewest := slices.Min(slices.Collect(maps.Values(least)))
	if i := slices.IndexFunc(readings, func(r Reading) bool { return r.Broken && r.bracketEdits > 0 && r.bracketEdits < fewest }); i >= 0 {
		return readings[i : i+1]
	}
	return slices.DeleteFunc(readings, func(r Reading) bool { return r.Broken || r.CutOff || r.bracketEdits > least[span{r.laterEnds, r.End}] })
}

// choose returns which of several options this run takes.
func (p *Parser) choose(options int) int {
	if options == 1 {
		return 0
	}
	if p.decided == len(p.decisions) {
		p.decisions = append(p.decisions, decision{options: options})
	}
	p.decided++
	return p.decisions[p.decided-1].taken
}

// notesForks reports whether forks may be tried after this run.
func (p *Parser) notesForks() bool {
	return p.forced < 0 && !p.options.Strict && !p.options.NoLookahead
}

// passFork notes a fork that this run does not take.
func (p *Parser) passFork(offset int) {
	if p.notesForks() {
		p.forks = append(p.forks, fork{offset, p.top().chain})
	}
}

// forksAt reports whether this run takes the fork at offset.
func (p *Parser) forksAt(offset int) bool {
	if offset != p.forced {
		p.passFork(offset)
		return false
	}
	// The container around one that closed before a child meets the same child, and may close too.
	again := p.forked
	p.forked = true
	return !again || p.choose(2) == 1
}

// mendBracket makes a repair to a bracket at p.pos.
func (p *Parser) mendBracket(r rule.ID, size int, text string) {
	p.reading.bracketEdits++
	if p.forced >= 0 && p.reading.bracketEdits > p.mostEdits {
		p.stop(rule.FaultAmbiguousBracket, p.pos, "this reading needs more repairs than another")
	}
	if p.notesForks() {
		p.mendedChains = append(p.mendedChains, p.lastClosed)
		if len(p.frames) > 0 {
			p.mendedChains = append(p.mendedChains, p.top().chain)
		}
	}
	p.replace(r, size, text)
}
