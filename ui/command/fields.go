package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/field"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/ui/internal/phrase"
)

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
