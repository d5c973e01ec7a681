package command

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/internal/phrase"
)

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
