package propose

import (
	"maps"
	"slices"
	"strings"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// miss is a value that is not in its source.
type miss struct {
	value *tree.Node
	// explained means that something shows it to be the model's mistake.
	explained bool
}

// searchSources looks for each value in its own source, and in another record's.
func (s *study) searchSources() {
	for _, records := range s.sameSource {
		text := s.Records[records[0]].Source
		if strings.TrimSpace(text) == "" {
			continue
		}
		src := source.New(text)
		for _, i := range records {
			for _, f := range s.fields {
				f.search(src, i)
				if len(s.sameSource) > 1 {
					f.searchByChance(src, s.unrelatedRecord(i))
				}
			}
		}
	}
}

func (f *fieldSample) search(src *source.Source, record int) {
	for _, value := range f.values[record] {
		if !source.Findable(value) {
			continue
		}
		found := src.Has(value, f.unit)
		f.InSource.count(found)
		if !found && f.misses[record] == nil {
			isUnconverted := f.unit != 0 && src.Has(value, 0)
			f.misses[record] = &miss{value, isUnconverted || f.isFigure() && src.IsSlip(value)}
			if isRemote(src, value) {
				f.remoteDates = append(f.remoteDates, value.Text)
			}
		}
	}
}

// searchByChance stops at enough values to tell by, since a miss costs far more than a find.
func (f *fieldSample) searchByChance(src *source.Source, record int) {
	const enough = 400
	if values := f.values[record]; f.ByChance.Whole < enough && len(values) > 0 {
		if value := values[record%len(values)]; source.Findable(value) {
			f.ByChance.count(src.Has(value, f.unit))
		}
	}
}

// isFigure is true of amounts, dates and codes, which a model copies and does not reword.
func (f *fieldSample) isFigure() bool {
	return f.isCode() || f.isMostly(f.forms[source.Amount]+f.forms[source.Date])
}

// What a field needs to be proposed as copied from the source.
const (
	leastFound = 0.5
	// leastLead is how much more often its values must be in their own source than in another.
	leastLead = 0.25
	// Of the records, this share may miss for no visible reason. Words are reworded more often than
	// they are invented.
	unexplainedFigures = 0.025
	unexplainedWords   = 0.005
	// Fewer may miss with a value that the other answers for the same source give too.
	missesInCommon = 0.01
	// More may miss, if for each of them this many are shown to be mistakes.
	explainedForEach = 5
	// A field that is not sure is still worth a question up to this share.
	unexplainedToAsk = 0.2
)

// sourceProposal is a proposal that a field is in the source, with the records that lack it for no visible reason.
type sourceProposal struct {
	Proposal
	unexplained []int
	// allowed is the share of records that may be among those.
	allowed float64
}

func (s *study) proposeInSource() (proposals []Proposal) {
	var all []*sourceProposal
	// A model that makes up dates is not working its other figures out.
	invents := slices.ContainsFunc(s.fields, (*fieldSample).hasInventedDates)
	for _, f := range s.fields {
		isInvented := invents && f.isFigure()
		found := f.InSource.Fraction()
		isCopied := found >= leastFound && f.ByChance.Whole > 0 && found-f.ByChance.Fraction() >= leastLead
		if !isCopied && !isInvented || covers(s.Expected.InSource, f.Path) {
			continue
		}
		if c, ok := s.weighInSource(f, isInvented); ok {
			all = append(all, c)
		}
	}
	// A noisy source lacks a few values of every field, so the fields share one allowance.
	ranked, held := slices.Clone(all), map[float64]map[int]bool{unexplainedFigures: {}, unexplainedWords: {}}
	slices.SortStableFunc(ranked, func(a, b *sourceProposal) int { return len(a.unexplained) - len(b.unexplained) })
	for _, c := range ranked {
		with := maps.Clone(held[c.allowed])
		for _, record := range c.unexplained {
			with[record] = true
		}
		c.Sure = c.Sure && s.isFew(len(with), len(s.Records), c.allowed)
		if c.Sure {
			held[c.allowed] = with
		}
	}
	for _, c := range all {
		proposals = append(proposals, c.Proposal)
	}
	return proposals
}

func (s *study) weighInSource(f *fieldSample, isInvented bool) (_ *sourceProposal, worthAsking bool) {
	p := &sourceProposal{Proposal: Proposal{Kind: InSource, Paths: []string{f.Path}}, allowed: unexplainedWords}
	var shared, sourceless int
	s.explainStockValues(f)
	for i, r := range s.Records {
		switch m := f.misses[i]; {
		case !slices.ContainsFunc(f.values[i], source.Findable):
		case strings.TrimSpace(r.Source) == "":
			p.Held++
			sourceless++
		case m == nil:
			p.Meet++
			if p.Example == "" {
				p.Example = s.example(i, shorten(string(f.values[i][slices.IndexFunc(f.values[i], source.Findable)].JSON()))+" is in the source")
			}
		default:
			if p.Held == sourceless {
				p.Example = s.example(i, shorten(string(m.value.JSON()))+" is not in the source")
			}
			p.Held++
			if with, against := s.votes(f, i); !m.explained && against <= with {
				p.unexplained = append(p.unexplained, i)
				shared += min(with, 1)
			}
		}
	}
	// A small count is in most sources, so that its absence says little. Often it goes without saying.
	if f.isFigure() && f.ByChance.Fraction() < leastLead {
		p.allowed = unexplainedFigures
	}
	tested, unexplained := p.Meet+p.Held, len(p.unexplained)
	p.Sure = s.isFew(unexplained, tested, p.allowed) && s.isFew(shared+sourceless, tested, missesInCommon)
	if doubtful := unexplained + sourceless; doubtful*explainedForEach <= p.Held-doubtful || isInvented {
		p.Sure, p.unexplained = true, nil
	}
	return p, isInvented || p.Meet >= fewestRecords && s.isFew(unexplained+sourceless, tested, unexplainedToAsk)
}

// explainStockValues finds a value that is given for several sources, is in none, and stands where
// documents differ. A model has copied it from its prompt's example.
func (s *study) explainStockValues(f *fieldSample) {
	const fewestSources, leastVariety = 3, 0.25
	lacking, found := map[string]map[int]bool{}, map[string]int{}
	for i := range s.Records {
		if m := f.misses[i]; m == nil {
			found[s.keyOf(f, i)]++
		} else if key := s.rules.Key(m.value, nil); lacking[key] == nil {
			lacking[key] = map[int]bool{s.sourceOf[i]: true}
		} else {
			lacking[key][s.sourceOf[i]] = true
		}
	}
	if float64(len(found)) < leastVariety*float64(len(s.sameSource)) {
		return
	}
	for i, m := range f.misses {
		sources := len(lacking[s.rules.Key(m.value, nil)])
		isDefault := len(strings.Trim(m.value.Text, "0.")) <= 1 // such as a quantity of 1, or a tax of 0
		m.explained = m.explained || sources >= fewestSources && found[s.keyOf(f, i)] < sources && !isDefault && f.isFigure()
	}
}

// votes counts the other answers for a record's source that give its missing value, and those that
// give the commonest value that is found.
func (s *study) votes(f *fieldSample, record int) (with, against int) {
	const mostVoters = 32
	own, counts := s.keyOf(f, record), map[string]int{}
	others := s.sameSource[s.sourceOf[record]]
	for _, i := range others[:min(len(others), mostVoters)] {
		switch key := s.keyOf(f, i); {
		case i == record || key == "":
		case key == own:
			with++
		case f.misses[i] == nil:
			counts[key]++
			against = max(against, counts[key])
		}
	}
	return with, against
}
