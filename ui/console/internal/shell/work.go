package shell

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
)

// Job is work for another goroutine, so it must not touch a screen. It returns what to do
// with its outcome, which runs on the drawing loop and may be nil.
type Job func(work *Task) (then func(), err error)

// Task is a job in progress, and the context to pass to what it calls.
type Task struct {
	context.Context
	// Label says what the job does. Work with none is never shown.
	Label string
	Began time.Time
	// Cancel asks the job to stop.
	Cancel context.CancelFunc

	job      Job
	post     func(func())
	progress atomic.Pointer[store.Progress]
}

// Report notes how far the job has come.
func (t *Task) Report(progress store.Progress) { t.progress.Store(&progress) }

// Progress returns the last report.
func (t *Task) Progress() store.Progress {
	if progress := t.progress.Load(); progress != nil {
		return *progress
	}
	return store.Progress{}
}

// Meanwhile runs a function on the drawing loop, unless the job has been cancelled by then.
func (t *Task) Meanwhile(do func()) {
	t.post(func() {
		if t.Err() == nil {
			do()
		}
	})
}

func (s *Shell) newTask(label string, job Job) *Task {
	ctx, cancel := context.WithCancel(s.ctx)
	return &Task{Context: ctx, Label: label, Cancel: cancel, job: job, post: s.post}
}

// Do runs a job after those already given to it. Keys wait for it, so that each acts on the
// outcome of the last however fast they are typed.
func (s *Shell) Do(label string, job Job) {
	s.begun++
	s.queue = append(s.queue, s.newTask(label, job))
	if len(s.queue) == 1 {
		s.runQueue()
	}
}

func (s *Shell) runQueue() {
	s.launch(s.queue[0], func() {
		s.queue = s.queue[1:]
		if len(s.queue) > 0 {
			s.runQueue()
		}
		for len(s.queue) == 0 && len(s.idle) > 0 {
			next := s.idle[0]
			s.idle = s.idle[1:]
			next()
		}
	})
}

// WhenIdle runs a function on the drawing loop as soon as keys have no job to wait for.
func (s *Shell) WhenIdle(do func()) {
	if len(s.queue) == 0 {
		do()
		return
	}
	s.idle = append(s.idle, do)
}

// Start runs a job while the user carries on. If it is cancelled, its error is not shown.
func (s *Shell) Start(label string, job Job) *Task {
	task := s.newTask(label, func(work *Task) (func(), error) {
		then, err := job(work)
		if errors.Is(err, context.Canceled) {
			err = nil
		}
		return then, err
	})
	s.beside = append(s.beside, task)
	s.launch(task, func() {
		s.beside = slices.DeleteFunc(s.beside, func(other *Task) bool { return other == task })
	})
	return task
}

func (s *Shell) launch(task *Task, ended func()) {
	task.Began = time.Now()
	s.running.Go(func() {
		var then func()
		var err error
		s.Unpaused(func() { then, err = task.job(task) })
		s.post(func() {
			if then != nil {
				then()
			}
			if err != nil {
				s.Fail(err)
			}
			task.Cancel()
			ended()
		})
	})
}

// Blocking returns the job that keys are waiting for, or nil.
func (s *Shell) Blocking() *Task {
	if len(s.queue) == 0 {
		return nil
	}
	return s.queue[0]
}

// JobsBegun counts the calls of Do. While it stays the same, no job has changed a screen.
func (s *Shell) JobsBegun() int { return s.begun }

// Beside returns the latest labelled job that runs while the user carries on, or nil.
func (s *Shell) Beside() *Task {
	for _, task := range slices.Backward(s.beside) {
		if task.Label != "" && task.Err() == nil {
			return task
		}
	}
	return nil
}

// Pause waits for the jobs under way, and holds later ones back until Resume. It is not for the drawing loop.
func (s *Shell) Pause() { s.paused.Lock() }

// Resume ends a pause.
func (s *Shell) Resume() { s.paused.Unlock() }

// Unpaused runs work, on the caller's goroutine, in such a way that no pause begins before it ends.
func (s *Shell) Unpaused(work func()) {
	s.paused.RLock()
	defer s.paused.RUnlock()
	work()
}

// Wait waits for every job to end. The shell's context must have been cancelled.
func (s *Shell) Wait() { s.running.Wait() }

// Select finds the records that match a filter, as Do would, and calls then with them.
func (s *Shell) Select(where filter.Filter, then func(store.Selection)) {
	s.Do("Reading", func(work *Task) (func(), error) {
		records, err := s.Store.Select(work, where)
		if err != nil {
			return nil, err
		}
		return func() { then(records) }, nil
	})
}

// After runs a function on the drawing loop once some time has passed, unless the console has ended.
func (s *Shell) After(wait time.Duration, do func()) { time.AfterFunc(wait, func() { s.post(do) }) }
