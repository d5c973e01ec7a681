package transfer

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/retry"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/internal/phrase"
)

// Retry asks where to send records for correction, which also confirms it, and sends them.
func (f *Forms) Retry(subject shell.Subject) {
	known := provider.FromEnvironment(f.lastEndpoint)
	url := dialog.Input{Label: "Base URL", Help: "Such as http://localhost:11434/v1. The key comes from OPENAI_API_KEY or ANTHROPIC_API_KEY."}.With(known.BaseURL)
	model := dialog.Input{Label: "Model", Help: "The model's name on that server."}.With(known.Model)
	kind := dialog.Input{Label: "Provider", Help: "openai is for any compatible server. ← and → choose.", Options: []string{"openai", "anthropic"}}.With(known.Provider)
	form := &dialog.Form{
		Shell: f.Shell, Title: "Retry", Inputs: []*dialog.Input{url, model, kind}, Verb: "send",
		About: "Ask a model to correct " + subject.Name + ". The schema, source, response and faults go to this host, and calls may cost money.",
	}
	form.Submit = func() {
		if !form.Filled(url, model) {
			return
		}
		endpoint := provider.FromEnvironment(provider.Endpoint{Provider: kind.Value(), BaseURL: url.Value(), Model: model.Value()})
		if err := endpoint.Check(); err != nil {
			f.Shell.Fail(err)
			return
		}
		f.lastEndpoint = provider.Endpoint{Provider: kind.Value(), BaseURL: url.Value(), Model: model.Value()}
		f.Shell.Close()
		f.ask(subject.Records, retry.Options{Endpoint: endpoint, Recheck: review.RecheckOptions{Config: f.Shell.Config, Settings: f.Override}})
	}
	form.Open()
}

func (f *Forms) ask(selection store.Selection, options retry.Options) {
	sh := f.Shell
	sh.Start("Asking "+options.Endpoint.Model, func(work *shell.Task) (func(), error) {
		options.Progress = work.Report
		summary, err := retry.Run(work, sh.Store, selection, options)
		outcome := strings.Join(append([]string{phrase.Capital(summary.String())}, summary.Remarks()...), "; ")
		return func() {
			sh.WhenIdle(func() {
				switch {
				case errors.Is(err, context.Canceled):
					sh.Warn("Stopped; the answers received are kept. %s", outcome)
				case err != nil:
					sh.Fail(fmt.Errorf("%w. %s", err, outcome))
				case len(summary.Remarks()) > 0:
					sh.Warn("%s", outcome)
				default:
					sh.Say("%s", outcome)
				}
				sh.Refresh()
			})
		}, nil
	})
}
