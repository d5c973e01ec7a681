package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/field"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/internal/phrase"
)

// shownBatches keeps the status of a store that is loaded daily to one screen.
const shownBatches = 10

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Count what is held, checked and unchecked",
		Long: `Count the documents that are held, checked by a person and unchecked, and then
the records by verdict, state, batch and model. The exit status is 1 if any
record is open.`,
		Example: `  seam status
  seam status --where batch:3 --json`,
	}
	addJSONFlag(cmd, "one JSON object")
	return withFilter(cmd, func(cmd *cobra.Command, s *store.Store, where filter.Filter) error {
		status, err := report.StatusOf(cmd.Context(), s, where)
		if err != nil {
			return err
		}
		if err := printOne(cmd, status, writeStatus); err != nil || status.Open == 0 {
			return err
		}
		return errFindings
	})
}

func writeStatus(p *page, status report.Status) {
	if status.Records == 0 {
		p.line("0 records")
		return
	}
	p.line("%s", phrase.Totals(status.Totals))
	if status.Records > status.Documents {
		p.line("%s, with other answers and those that were discarded", phrase.Plural(status.Records, "record"))
	}
	share := func(n int) string { return phrase.Percent(n, status.Records) }
	totals := p.section("VERDICT", ">", ">", "   STATE", ">", ">")
	totals.row("accept", phrase.Count(status.Accept), share(status.Accept), "   approved", phrase.Count(status.Approved), share(status.Approved))
	totals.row("repair", phrase.Count(status.Repair), share(status.Repair), "   open", phrase.Count(status.Open), share(status.Open))
	totals.row("reject", phrase.Count(status.Reject), share(status.Reject), "   discarded", phrase.Count(status.Discarded), share(status.Discarded))
	if status.Superseded > 0 {
		totals.row("", "", "", "   superseded", phrase.Count(status.Superseded), share(status.Superseded))
	}
	if status.Doubted+len(status.Untested) > 0 {
		p.line("")
	}
	if status.Doubted > 0 {
		p.line("%s of the open ones doubted: valid, but perhaps false", phrase.Count(status.Doubted))
	}
	for _, expression := range status.Untested {
		p.line("%s", describeUntested(expression))
	}
	if status.Edited+status.Retried > 0 {
		p.line("")
		p.line("%s edited, %s retried, %s rescued by retry", phrase.Count(status.Edited), phrase.Count(status.Retried), phrase.Count(status.Rescued))
	}
	writeBatches(p, status.Batches)
	if slices.ContainsFunc(status.Models, func(model report.ModelCounts) bool { return model.Model != "" }) {
		models := p.section(append([]string{"MODEL"}, countHeadings()...)...)
		for _, model := range status.Models {
			models.row(append([]string{modelLabel(model.Model)}, countCells(model.Counts)...)...)
		}
	}
}

func describeUntested(expression store.Count) string {
	return expression.Name + " was skipped in " + phrase.Plural(expression.Count, "record") + ", for a missing value"
}

func writeBatches(p *page, batches []report.Batch) {
	hidden := max(0, len(batches)-shownBatches)
	rows := p.section(slices.Concat([]string{">BATCH"}, countHeadings(), []string{"SCHEMA", "INPUT"})...)
	for _, batch := range batches[hidden:] {
		rows.row(slices.Concat([]string{strconv.Itoa(batch.Number)}, countCells(batch.Counts), []string{schemaLabel(batch.SchemaName), batch.Name})...)
	}
	if hidden > 0 {
		p.line("and %s earlier, which --json lists", phrase.Count(hidden))
	}
}

func countHeadings() []string { return []string{">RECORDS", ">ACCEPT", ">REPAIR", ">REJECT", ">OPEN"} }

func countCells(c store.Counts) []string {
	return []string{phrase.Count(c.Records), phrase.Count(c.Accept), phrase.Count(c.Repair), phrase.Count(c.Reject), phrase.Count(c.Open)}
}

func newFaultsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "faults",
		Short: "Group the open records by their first fault or doubt",
		Long: `Group the open records by their first fault or doubt, with the commonest values
and the split by model. A record counts once, so the column adds up.`,
		Example: `  seam faults
  seam faults --all --where model:gpt-4o --json`,
	}
	addJSONFlag(cmd, "a line of JSON for each group, with the filter that selects it")
	all := cmd.Flags().Bool("all", false, "count every record that was rejected or doubted, whatever has been decided since")
	return withFilter(cmd, func(cmd *cobra.Command, s *store.Store, where filter.Filter) error {
		count, none := report.Faults, "No records are open."
		if *all {
			count, none = report.AllFaults, "No record was rejected or doubted."
		}
		causes, err := count(cmd.Context(), s, where)
		if err != nil {
			return err
		}
		if len(causes) == 0 {
			remark(cmd, "%s", none)
			return nil
		}
		groups := make([]faultGroup, len(causes))
		for i, cause := range causes {
			groups[i] = faultGroup{cause, cause.Filter.String()}
		}
		return printList(cmd, groups, func(p *page, _ []faultGroup) { writeCauses(p, causes, *all) })
	})
}

// faultGroup is a line of faults --json.
type faultGroup struct {
	report.Cause
	Where string `json:"where,omitempty"`
}

func writeCauses(p *page, causes []report.Cause, all bool) {
	first := 1
	if all {
		first = 0
	}
	rows := p.table([]string{">RECORDS", ">OPEN", "FAULT", "PATH", ">EXAMPLE", "COMMONEST", "BY MODEL"}[first:]...)
	for _, cause := range causes {
		commonest := listed(cause.Values, 2, func(value store.Count) string { return phrase.Count(value.Count) + "× " + value.Name })
		rows.row([]string{
			phrase.Count(cause.Records), phrase.Count(cause.Open), cause.Kind, cause.Path, strconv.Itoa(cause.Example),
			shortened(cmp.Or(commonest, cause.Message)),
			listed(cause.Models, 2, func(model report.Share) string { return phrase.Count(model.Count) + " " + modelLabel(model.Name) }),
		}[first:]...)
	}
}

func newRulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules [RULE]",
		Short: "List the rules that fired, or explain one",
		Long: `List the rules that fired, with the share of each model's records that needed
them, or explain one. With --all, or with no store, list every rule.`,
		Example: `  seam rules
  seam rules --where batch:2 --json
  seam rules trailing-comma`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: firstArgument(completeRules),
	}
	addWhereFlag(cmd)
	all := cmd.Flags().Bool("all", false, "list every rule that seam knows")
	addJSONFlag(cmd, "a line of JSON for each rule")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *all && len(args) == 0 {
			return printList(cmd, engine.Rules(), writeKnownRules)
		}
		uses, err := firedRules(cmd)
		noStore := errors.Is(err, store.ErrNoStore) && !cmd.Flag("db").Changed && !cmd.Flag("where").Changed
		switch {
		case err != nil && !noStore:
			return err
		case len(args) == 1:
			return explainRule(cmd, args[0], uses)
		case noStore:
			return printList(cmd, engine.Rules(), writeKnownRules)
		case len(uses) == 0 && !wantsJSON(cmd):
			remark(cmd, "No rule has fired on these records. 'seam rules --all' lists every rule.")
			return nil
		default:
			return printList(cmd, uses, writeFiredRules)
		}
	}
	return cmd
}

func firedRules(cmd *cobra.Command) ([]report.RuleUse, error) {
	where, err := whereFilter(cmd)
	if err != nil {
		return nil, err
	}
	s, err := openStore(cmd)
	if err != nil {
		return nil, err
	}
	return report.Rules(cmd.Context(), s, where)
}

func writeKnownRules(p *page, rules []engine.Rule) {
	rows := p.table("RULE", "STAGE", "ACTION", "EXPLANATION")
	for _, rule := range rules {
		rows.row(rule.Name, string(rule.Stage), ruleAction(rule), rule.Explanation)
	}
}

func ruleAction(rule engine.Rule) string {
	if rule.Suggests {
		return "suggests"
	}
	return "repairs"
}

func writeFiredRules(p *page, uses []report.RuleUse) {
	rows := p.table(">RECORDS", "RULE", ">EXAMPLE", "SHARE OF EACH MODEL'S RECORDS")
	for _, use := range uses {
		slices.SortStableFunc(use.Models, func(a, b report.Share) int { return b.Count*a.Of - a.Count*b.Of })
		rows.row(phrase.Count(use.Records), use.Rule, strconv.Itoa(use.Example), listed(use.Models, 3, func(model report.Share) string {
			return modelLabel(model.Name) + " " + phrase.Percent(model.Count, model.Of)
		}))
	}
}

// explainedRule is a rule, and where it fired if it did.
type explainedRule struct {
	engine.Rule
	Fired *report.RuleUse `json:"fired,omitempty"`
}

func explainRule(cmd *cobra.Command, name string, uses []report.RuleUse) error {
	rule, known := engine.LookupRule(name)
	if !known {
		return fmt.Errorf("there is no rule named %q; 'seam rules --all' lists them", name)
	}
	explained := explainedRule{Rule: rule}
	if i := slices.IndexFunc(uses, func(use report.RuleUse) bool { return use.Rule == name }); i >= 0 {
		explained.Fired = &uses[i]
	}
	return printOne(cmd, explained, writeRule)
}

func writeRule(p *page, rule explainedRule) {
	p.line("%s (%s, %s)", rule.Name, rule.Stage, ruleAction(rule.Rule))
	p.line("")
	p.paragraph(rule.Explanation)
	if rule.Suggests {
		p.paragraph("This takes a guess, so it repairs only with --trust " + rule.Name + ".")
	}
	if rule.Example != "" {
		p.heading("Example")
		p.block(rule.Example)
		p.heading("Becomes")
		p.block(rule.Repaired)
	}
	if use := rule.Fired; use != nil {
		p.heading("Fired on %s, such as record %d", phrase.Plural(use.Records, "record"), use.Example)
		writeShares(p, "MODEL", use.Models)
		p.line("")
		writeShares(p, "BATCH", use.Batches)
	}
}

func writeShares(p *page, heading string, shares []report.Share) {
	rows := p.table(heading, ">RECORDS", ">OF", ">SHARE")
	for _, share := range shares {
		rows.row(modelLabel(share.Name), phrase.Count(share.Count), phrase.Count(share.Of), phrase.Percent(share.Count, share.Of))
	}
}

func newFieldsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fields",
		Short: "Describe each field's values, and say what checks it",
		Long: `Describe the valid records field by field: how often each is filled, its
distinct and commonest values, their spread, and what checks it.

The shares that are in the source and that agree come from a sample. A check
that ends in ? is one that 'seam learn' proposes. The reader's share is of the
values that it would have given too.`,
		Example: `  seam fields
  seam fields --where 'state:approved model:small' --json`,
		Args: cobra.NoArgs,
	}
	addWhereFlag(cmd)
	addConfigFlag(cmd)
	addJSONFlag(cmd, "a line of JSON for each field")
	cmd.RunE = withStore(func(cmd *cobra.Command, s *store.Store, _ []string) error {
		configFile, err := readConfig(cmd)
		if err != nil {
			return err
		}
		counted, surveys, err := readFields(cmd, s, configFile)
		if err != nil {
			return err
		}
		if len(counted) == 0 {
			remark(cmd, "No valid record matches.")
		}
		p := newPage(cmd)
		for i, schema := range counted {
			if wantsJSON(cmd) {
				writeFieldsJSON(p, schema, field.SurveyOf(surveys, schema.Name))
				continue
			}
			if i > 0 {
				p.line("")
			}
			writeFields(p, schema, field.SurveyOf(surveys, schema.Name))
		}
		return p.flush()
	})
	return cmd
}

func readFields(cmd *cobra.Command, s *store.Store, configFile *config.File) (counted []field.Schema, surveys []learn.Survey, _ error) {
	selection, err := selectWhere(cmd, s)
	if err != nil {
		return nil, nil, err
	}
	meter := newMeter(cmd, "fields")
	defer meter.clear()
	group, ctx := errgroup.WithContext(cmd.Context())
	group.Go(func() (err error) {
		counted, err = field.Count(ctx, s, selection, func(_ func() []field.Schema, progress store.Progress) { meter.show(progress) })
		return err
	})
	group.Go(func() (err error) {
		surveys, err = learn.Run(ctx, s, selection, configFile, learn.FullSample)
		return err
	})
	err = group.Wait()
	return counted, surveys, err
}

func writeFieldsJSON(p *page, schema field.Schema, survey *learn.Survey) {
	type line struct {
		Schema  string `json:"schema"`
		Records int    `json:"records"`
		field.Field
		field.Learnt
	}
	for _, f := range schema.Fields {
		writeJSON(p, line{schema.Name, schema.Records, f, schema.LearntOf(survey, f.Path)})
	}
}

func writeFields(p *page, schema field.Schema, survey *learn.Survey) {
	p.line("Schema %s: %s", schemaLabel(schema.Name), phrase.Plural(schema.Records, "valid record"))
	p.line("")
	values := p.table("FIELD", ">FILLED", ">DISTINCT", "COMMONEST")
	spreads := p.section("FIELD", ">LEAST", "", "MOST", "")
	expected := p.section("FIELD", ">IN SOURCE", ">AGREE", "CHECKED BY")
	var unchecked []string
	for _, f := range schema.Fields {
		repeated := slices.DeleteFunc(slices.Clone(f.Commonest), func(c store.Count) bool { return c.Count == 1 && schema.Records > 1 })
		values.row(pathLabel(f.Path), phrase.Percent(f.Filled, schema.Records), phrase.Distinct(f), listed(repeated, 3, func(value store.Count) string {
			return phrase.Count(value.Count) + "× " + shortened(value.Name)
		}))
		if h := f.Histogram; h != nil {
			spreads.row(pathLabel(f.Path), h.Least, phrase.Bars(h.Counts, 1)[0], h.Most, phrase.Scale(h))
		}
		learnt := schema.LearntOf(survey, f.Path)
		if learnt.Unchecked {
			unchecked = append(unchecked, pathLabel(f.Path))
		}
		var names []string
		if learnt.Reader != nil {
			names = append(names, phrase.Reader(learnt.Reader))
		}
		names = append(names, learnt.Expected...)
		for _, proposal := range learnt.Proposals {
			names = append(names, phrase.Proposed(proposal))
		}
		if learnt.InSource != nil || learnt.Agree != nil || len(names) > 0 {
			expected.row(pathLabel(f.Path), phrase.ShareIfAny(learnt.InSource), phrase.ShareIfAny(learnt.Agree), strings.Join(names, ", "))
		}
	}
	if len(unchecked) > 0 {
		p.line("")
		p.paragraph("Nothing checks " + strings.Join(unchecked, ", ") + ".")
	}
}
