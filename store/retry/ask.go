package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/engine/reask"
	"github.com/seam/seam/engine/reask/provider"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/schemas/safefile"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/store/load"
)

// Documents are those that a run may ask about. AboutRecords and AboutFiles choose them.
type Documents struct {
	groups []group
	// passed has those that were left out in choosing.
	passed Tally
}

// group is some documents whose answers one load takes.
type group struct {
	load  load.Options
	count int
	// question words that of one document just before its turn, since much may have changed meanwhile.
	question func(ctx context.Context, i int) (question, error)
}

// question is what to ask about a document, or else the reason for skipping it.
type question struct {
	reask.Question
	// subject names the document for the user, and ticket for a load.
	subject, ticket string
	skip            error
}

// Asked is what Ask did.
type Asked struct {
	Tally
	// Loads has one for each schema that got answers.
	Loads []load.Summary `json:"loads"`
	// Unfounded are the fields of dates and numbers whose new values are mostly not in their sources.
	Unfounded []propose.Field `json:"unfounded,omitempty"`
}

// Ask asks about each document afresh, and loads the replies as they arrive. Once ctx ends, it keeps
// those that have arrived and returns. What it returns is right even with an error.
// The documents must have been chosen with a config.File.
func Ask(ctx context.Context, s *store.Store, documents Documents, options Options) (Asked, error) {
	asked := Asked{Tally: documents.passed, Loads: []load.Summary{}}
	c, err := newCaller(options, &asked.Tally)
	for i := 0; i < len(documents.groups) && err == nil; i++ {
		var loaded load.Summary
		loaded, err = c.askAndLoad(ctx, s, documents.groups[i], options.Endpoint.Model)
		if loaded.Records > 0 {
			fields, surveyErr := unfounded(context.WithoutCancel(ctx), s, documents.groups[i].load, loaded.Batch)
			asked.Loads, asked.Unfounded, err = append(asked.Loads, loaded), append(asked.Unfounded, fields...), cmp.Or(err, surveyErr)
		}
	}
	return asked, err
}

// unfounded returns the dates and numbers that a batch mostly has from elsewhere than its sources. A load learns only what
// most records meet, so it holds nothing of a model that always invents them. They may also be rightly worked out.
func unfounded(ctx context.Context, s *store.Store, loaded load.Options, batch int) (fields []propose.Field, _ error) {
	const sampleSize, fewestValues = 200, 5
	compiled, err := loaded.Profile.CompileSchema()
	if err != nil {
		return nil, err
	}
	approved, err := store.Read(ctx, s, func(t *store.Tx) (store.Selection, error) {
		return t.Select(roaring.And(t.Index.LookUp(index.Batch(batch)), t.Index.LookUp(index.Of(filter.State, store.StateApproved)))), nil
	})
	if err != nil {
		return nil, err
	}
	surveys, err := learn.Run(ctx, s, approved, loaded.Config, sampleSize)
	for _, survey := range surveys {
		for _, field := range survey.Fields {
			shape, _ := compiled.Root().Lookup(tree.Path(field.Path)) // nil says nothing of it
			isFigure := strings.HasPrefix(shape.Format(), "date") || shape.Types()&^schema.Null == schema.Number|schema.Integer
			if isFigure && field.InSource.Whole >= fewestValues && 2*field.InSource.Part < field.InSource.Whole {
				fields = append(fields, field)
			}
		}
	}
	return fields, err
}

// askAndLoad pipes each reply to a load, as a line of a batch's results.
func (c *caller) askAndLoad(ctx context.Context, s *store.Store, g group, model string) (load.Summary, error) {
	lines, pipe := io.Pipe()
	stored := make(chan struct{}, 1)
	g.load.Path, g.load.Name, g.load.Stored = "-", "seam ask", func() { stored <- struct{}{} }
	g.load.Input.Stdin, g.load.Input.Format = lines, input.JSON

	// A load commits whenever its pipe pauses. Waiting for that means that a kill can lose only the calls under way.
	var turn sync.Mutex
	keep := func(ticket string, answer reask.Answer) error {
		turn.Lock()
		defer turn.Unlock()
		_, err := fmt.Fprintf(pipe, `{"custom_id":%q,"model":%s,"response":%s}`+"\n", ticket, tree.Quote(model), oneLine(answer.Reply))
		<-stored
		return err
	}
	asking, stop := context.WithCancel(ctx)
	outcome := make(chan error)
	go func() {
		err := c.forEach(asking, g.count, func(ctx context.Context, i int) error { return c.askOne(ctx, g, i, keep) })
		_ = pipe.Close() // which cannot fail
		outcome <- err
	}()
	// The load outlasts ctx, since the replies are paid for. If it fails, no more are.
	loaded, err := load.Run(context.WithoutCancel(ctx), s, g.load)
	stop()
	_ = lines.Close()
	close(stored)
	return loaded, cmp.Or(err, <-outcome)
}

func (c *caller) askOne(ctx context.Context, g group, i int, keep func(ticket string, answer reask.Answer) error) error {
	next, err := g.question(ctx, i)
	if err != nil {
		return err
	}
	if next.skip != nil {
		c.update(func(t *Tally) { t.skip(next.skip, 1) })
		return nil //nolint:nilerr // a reason for skipping one document is no failure of the run
	}
	answer, err := c.call(ctx, next.Question)
	if err != nil {
		return c.fail(ctx, next.subject, err, true)
	}
	return keep(next.ticket, answer)
}

// oneLine takes JSON, whose line breaks are all between its tokens.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ").Replace

// Preview gives show each question that Ask would send, and sends nothing. The tally has the calls that they would take.
func Preview(ctx context.Context, documents Documents, options Options, show func(subject string, q reask.Question)) (Tally, error) {
	return documents.walk(ctx, options, func(next question) error {
		show(next.subject, next.Question)
		return nil
	})
}

// WriteBatch writes the questions that Ask would send to a new file, for a provider's batch API. With no questions, it makes none.
func WriteBatch(ctx context.Context, documents Documents, options Options, path string) (Tally, error) {
	if len(documents.groups) > 1 {
		return Tally{}, errors.New("the records have several schemas or settings, and a batch's results are loaded under one; choose them with --where schema:NAME or batch:NUMBER")
	}
	draft, err := safefile.Begin(path, safefile.Private)
	if err != nil {
		return Tally{}, err
	}
	defer draft.Discard()
	batch, err := provider.NewBatch(options.Endpoint, draft)
	if err != nil {
		return Tally{}, err
	}
	tally, err := documents.walk(ctx, options, func(next question) error { return batch.Add(next.ticket, next.Question) })
	if err == nil && tally.Calls > 0 {
		err = batch.Close()
	}
	if err == nil && tally.Calls > 0 {
		err = draft.Add()
	}
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s exists, and is not replaced; name a new file", path)
	}
	return tally, err
}

// walk gives take each question within the cap on calls.
func (d Documents) walk(ctx context.Context, options Options, take func(question) error) (Tally, error) {
	tally, maxCalls := d.passed, options.withDefaults().MaxCalls
	for _, g := range d.groups {
		for i := range g.count {
			next, err := g.question(ctx, i)
			if err == nil && next.skip == nil {
				next.skip = tally.countCall(maxCalls)
			}
			if err == nil && next.skip == nil {
				err = take(next)
			}
			switch {
			case errors.Is(err, provider.ErrBatchFull):
				tally.Calls--
				tally.skip(err, 1)
			case err != nil:
				return tally, err
			case next.skip != nil:
				tally.skip(next.skip, 1)
			}
		}
	}
	return tally, nil
}
