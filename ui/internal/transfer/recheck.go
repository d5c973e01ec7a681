package transfer

import (
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/internal/bulk"
	"github.com/seam/seam/ui/internal/dialog"
	"github.com/seam/seam/ui/internal/shell"
)

// Recheck asks for a schema, and previews judging the stored responses again under it.
func (f *Forms) Recheck(filter filter.Filter) {
	sh := f.Shell
	if sh.Counts.Records == 0 {
		sh.Warn("There is nothing to judge again. L loads a file, and asks for its schema.")
		return
	}
	schema, where := schemaField("Leave it empty to keep each batch's own.", f.Schema), whereField(filter)
	form := &dialog.Form{
		Shell: sh, Title: "Recheck", Fields: []*dialog.Field{schema, where}, Verb: "preview",
		About: "Judge the stored responses again, with today's settings and saved fixes. People's decisions are kept.",
	}
	form.Submit = func() {
		name, filter, options := expandHome(schema.Value()), where.Value(), review.RecheckOptions{Settings: f.settings(), Files: []string{sh.Config.Path()}}
		sh.Do("Judging again", func(work *shell.Task) (func(), error) {
			if name != "" {
				setup, err := f.setup(name)
				if err != nil {
					return nil, err
				}
				options.Schema, options.SchemaName, options.Files = setup.Schema, setup.Name, setup.Files
			}
			return f.previewRecheck(work, filter, options)
		})
	}
	form.Open()
}

func (f *Forms) previewRecheck(work *shell.Task, where string, options review.RecheckOptions) (func(), error) {
	sh := f.Shell
	filter, err := filter.Parse(where)
	if err != nil {
		return nil, err
	}
	selection, err := sh.Store.Select(work, filter)
	if err != nil {
		return nil, err
	}
	options.Progress = work.Report
	plan, err := review.PlanRecheck(work, sh.Store, selection, options)
	if err != nil {
		return nil, err
	}
	apply := func() { dialog.Apply(sh, plan, func() { sh.Say("%s.", bulk.Rechecked(plan.Outcome)) }) }
	body := bulk.RecheckPreview(bulk.Within{Records: selection, Filter: filter}, plan.Outcome)
	return (&dialog.Confirm{Shell: sh, Title: "Recheck", Body: body, Verb: "apply", Yes: apply}).Open, nil
}
