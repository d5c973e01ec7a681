package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/dialog/bulk"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/internal/phrase"
)

const noSchema = "none"

// Load asks for a file and its schema, and loads it.
func (f *Forms) Load() {
	f.Shell.Do("Reading", func(work *shell.Task) (func(), error) {
		status, err := report.StatusOf(work, f.Shell.Store, filter.Filter{})
		lastSchema := f.Shell.Config.DefaultSchema()
		if len(status.Batches) > 0 {
			lastSchema = status.Batches[len(status.Batches)-1].SchemaName
		}
		return func() { f.askToLoad(cmp.Or(f.Schema, lastSchema)) }, err
	})
}

func (f *Forms) askToLoad(lastSchema string) {
	sh := f.Shell
	file := dialog.Input{Label: "File", Help: "JSON Lines, JSON, CSV, a provider's batch output, or a folder.", Complete: completePath}.With("")
	schema := schemaInput(`"`+noSchema+`" judges only syntax.`, lastSchema)
	sources := dialog.Input{Label: "Sources", Help: "The folder of the documents that the ids name, if the file lacks their text.", Complete: completePath}.With("")
	form := &dialog.Form{Shell: sh, Title: "Load", About: "Judge a file of responses, and add them to the store.", Inputs: []*dialog.Input{file, schema, sources}, Verb: "load"}
	form.Submit = func() {
		if !form.Filled(file, schema) {
			return
		}
		path, name := expandHome(file.Value()), expandHome(schema.Value())
		if name == noSchema {
			name = ""
		}
		if path == "-" {
			path = "./-" // standard input is the keyboard
		}
		sh.Do("Reading the schema", func(*shell.Task) (func(), error) {
			setup, err := f.setup(name)
			if err != nil {
				return nil, err
			}
			return func() {
				sh.Close()
				options := load.Options{Profile: store.ProfileOf(setup), Config: sh.Config, NoLearn: f.NoLearn}
				options.Input.Sources = expandHome(sources.Value())
				f.LoadFiles([]string{path}, options, func(err error) {
					sh.Fail(err)
					if sh.Dialog == nil {
						form.Open()
					}
				})
			}, nil
		})
	}
	form.Open()
}

// LoadFiles loads files in turn while the user carries on. If it fails with nothing stored,
// it calls failed.
func (f *Forms) LoadFiles(paths []string, options load.Options, failed func(error)) {
	sh, label := f.Shell, "Loading "+filepath.Base(paths[0])
	if len(paths) > 1 {
		label = "Loading " + phrase.Plural(len(paths), "file")
	}
	inputs := sh.Inputs
	sh.Start(label, func(work *shell.Task) (func(), error) {
		total, err := f.loadEach(work, paths, options)
		if err != nil && total.Records == 0 && !errors.Is(err, context.Canceled) {
			return func() { failed(err) }, nil
		}
		return func() {
			sh.WhenIdle(func() {
				f.tellLoaded(total, err)
				if sh.Inputs == inputs { // the rows that came first are not the riskiest, and nobody has begun on them
					sh.Rerank()
				}
				sh.WhenIdle(sh.Refresh)
			})
		}, nil
	})
}

func (f *Forms) loadEach(work *shell.Task, paths []string, options load.Options) (total load.Summary, err error) {
	options.Progress = work.Report
	for i, path := range paths {
		options.Path, options.MoreFollows = path, i+1 < len(paths)
		summary, err := load.Run(work, f.Shell.Store, options)
		total.Records, total.Open = total.Records+summary.Records, total.Open+summary.Open
		total.Learned = cmp.Or(summary.Learned, total.Learned)
		total.Remarks = append(total.Remarks, summary.Remarks...)
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

func (f *Forms) tellLoaded(total load.Summary, err error) {
	loaded := strings.Join(append([]string{"Loaded " + phrase.Plural(total.Records, "record") + "."}, phrase.Learned(total.Learned)...), " ")
	switch {
	case errors.Is(err, context.Canceled):
		f.Shell.Warn("Stopped. %s Load it again for the rest.", loaded)
	case err != nil:
		f.Shell.Fail(fmt.Errorf("%s Then: %w", loaded, err))
	case len(total.Remarks) > 0:
		f.Shell.Warn("%s %s", loaded, strings.Join(total.Remarks, " "))
	case total.Open > 0 && total.Learned == nil:
		f.Shell.Say("%s The Faults screen groups the open ones by cause.", loaded)
	default:
		f.Shell.Say("%s", loaded)
	}
}

// Recheck asks for a schema, and previews judging the stored responses again under it.
func (f *Forms) Recheck(filter filter.Filter) {
	sh := f.Shell
	if sh.Counts.Records == 0 {
		sh.Warn("There is nothing to judge again. L loads a file, and asks for its schema.")
		return
	}
	schema, where := schemaInput("Leave it empty to keep each batch's own.", f.Schema), whereInput(filter)
	form := &dialog.Form{
		Shell: sh, Title: "Recheck", Inputs: []*dialog.Input{schema, where}, Verb: "preview",
		About: "Judge the stored responses again, with today's settings and saved fixes. People's decisions are kept.",
	}
	form.Submit = func() {
		name, filter, options := expandHome(schema.Value()), where.Value(), review.RecheckOptions{Config: sh.Config, Settings: f.Override}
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
	var remarks []paint.Line
	options.Remark = func(sentence string) { remarks = append(remarks, paint.In(paint.Warn, phrase.Capital(sentence)+".")) }
	plan, err := review.PlanRecheck(work, sh.Store, selection, options)
	if err == nil {
		err = sh.Store.Preview(work, plan)
	}
	if err != nil {
		return nil, err
	}
	apply := func() { dialog.Apply(sh, plan, func() { sh.Say("%s.", bulk.Rechecked(plan.Outcome)) }) }
	body := bulk.RecheckPreview(bulk.Within{Records: selection, Filter: filter}, plan.Outcome)
	return (&dialog.Confirm{Shell: sh, Title: "Recheck", Body: append(body, remarks...), Verb: "apply", Yes: apply}).Open, nil
}
