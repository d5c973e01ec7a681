package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"
)

// process is one run of a program. Its output goes to the null device unless stdout is set.
type process struct {
	args   []string
	env    []string
	stdin  string
	stdout io.Writer
}

func seam(args ...string) process { return process{args: append([]string{"seam"}, args...)} }

func (p process) onCores(cores int) process {
	p.env = append(slices.Clip(p.env), fmt.Sprint("GOMAXPROCS=", cores))
	return p
}

type timing struct{ wall, cpu time.Duration }

func (t timing) String() string {
	return fmt.Sprintf("%.2f s (%.2f s CPU)", t.wall.Seconds(), t.cpu.Seconds())
}

func (t timing) over(other timing) float64 { return t.wall.Seconds() / other.wall.Seconds() }

func (t timing) cpuOver(other timing) float64 { return t.cpu.Seconds() / other.cpu.Seconds() }

func (t timing) plus(other timing) timing { return timing{t.wall + other.wall, t.cpu + other.cpu} }

func (b *bench) command(p process) *exec.Cmd {
	cmd := exec.Command(b.path(p.args[0]), p.args[1:]...)
	cmd.Dir = b.dir
	cmd.Env = slices.Concat(os.Environ(), []string{"SEAM_DB=seam.db"}, p.env)
	return cmd
}

// once runs a process, and returns how long it took and what it wrote to standard error.
func (b *bench) once(p process) (timing, string, error) {
	var messages bytes.Buffer
	cmd := b.command(p)
	cmd.Stdout, cmd.Stderr = p.stdout, &messages
	if p.stdin != "" {
		file, err := os.Open(b.path(p.stdin))
		if err != nil {
			return timing{}, "", err
		}
		defer func() { _ = file.Close() }()
		cmd.Stdin = file
	}
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	// seam's exit status 1 only says that it found a reject or an open record.
	found := p.args[0] != "peers" && cmd.ProcessState.ExitCode() == 1
	if err != nil && !found {
		return timing{}, "", fmt.Errorf("%v: %w\n%s", p.args, err, &messages)
	}
	return timing{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, messages.String(), nil
}

// fastest runs the processes in turn, so that they share the machine's slow spells, and
// returns the best timing of each.
func (b *bench) fastest(processes ...process) ([]timing, error) {
	best := make([]timing, len(processes))
	for run := range b.runs {
		for i, p := range processes {
			took, _, err := b.once(p)
			if err != nil {
				return nil, err
			}
			if run == 0 || took.wall < best[i].wall {
				best[i] = took
			}
		}
	}
	return best, nil
}

// quick reports the median time of something that a person waits for.
func quick(work string, target time.Duration, measure func() (time.Duration, error)) error {
	times := make([]time.Duration, 21)
	for i := range times {
		var err error
		if times[i], err = measure(); err != nil {
			return err
		}
	}
	slices.Sort(times)
	within(work, times[len(times)/2], target, fmt.Sprintf("median of %d whole processes", len(times)))
	return nil
}

func (b *bench) quickProcess(work string, target time.Duration, p process) error {
	return quick(work, target, func() (time.Duration, error) {
		took, _, err := b.once(p)
		return took.wall, err
	})
}
