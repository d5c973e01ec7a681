package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/creack/pty"
)

// answers are a terminal's replies to the questions that a console asks as it starts.
var answers = [][2]string{
	{"\x1b]11;?", "\x1b]11;rgb:0000/0000/0000\x1b\\"},
	{"\x1b[6n", "\x1b[1;1R"},
	{"\x1b[c", "\x1b[?62c"},
}

// console is seam review on a pseudo-terminal.
type console struct {
	cmd      *exec.Cmd
	terminal *os.File
	output   chan []byte
}

func (b *bench) openConsole() (*console, error) {
	review := seam("review")
	review.env = []string{"TERM=xterm-256color"}
	c := &console{cmd: b.command(review), output: make(chan []byte, 1024)}
	var err error
	if c.terminal, err = pty.StartWithSize(c.cmd, &pty.Winsize{Cols: 160, Rows: 50}); err != nil {
		return nil, err
	}
	go c.read()
	// The screen is whole once it shows the first record's fields.
	if err := c.await("vendor"); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *console) read() {
	defer close(c.output)
	for {
		chunk := make([]byte, 32<<10)
		n, err := c.terminal.Read(chunk)
		if err != nil {
			return
		}
		for _, answer := range answers {
			if bytes.Contains(chunk[:n], []byte(answer[0])) {
				_, _ = c.terminal.WriteString(answer[1])
			}
		}
		c.output <- chunk[:n]
	}
}

// await reads until the console has drawn text.
func (c *console) await(text string) error {
	var drawn []byte
	for timeout := time.After(30 * time.Second); !bytes.Contains(drawn, []byte(text)); {
		select {
		case chunk, open := <-c.output:
			if !open {
				return fmt.Errorf("the console ended before it drew %q: %q", text, drawn)
			}
			drawn = append(drawn, chunk...)
		case <-timeout:
			return fmt.Errorf("the console did not draw %q", text)
		}
	}
	return nil
}

// press returns the time from a key to the drawing of text.
func (c *console) press(key, text string) (time.Duration, error) {
	start := time.Now()
	if _, err := c.terminal.WriteString(key); err != nil {
		return 0, err
	}
	err := c.await(text)
	return time.Since(start), err
}

func (c *console) close() {
	_ = c.cmd.Process.Kill()
	_ = c.terminal.Close()
	_ = c.cmd.Wait()
}

func (b *bench) timeConsole() error {
	err := quick("The console's first screen", 100*time.Millisecond, func() (time.Duration, error) {
		start := time.Now()
		c, err := b.openConsole()
		if err != nil {
			return 0, err
		}
		defer c.close()
		return time.Since(start), nil
	})
	if err != nil {
		return err
	}
	c, err := b.openConsole()
	if err != nil {
		return err
	}
	defer c.close()
	if err := b.timeKeys(c); err != nil {
		return err
	}
	return quick("Opening Table", 100*time.Millisecond, func() (time.Duration, error) {
		took, err := c.press("]", "filter on cell")
		if err == nil {
			_, err = c.press("[", "pane")
		}
		return took, err
	})
}

// timeKeys walks down the list. A key is done when the next record's response is drawn, which
// is known by its invoice number. Only sound responses are sure to show one, so only they count.
func (b *bench) timeKeys(c *console) error {
	const presses = 500
	var times []time.Duration
	row := 0
	for line := range invoices(b.records).Lines() {
		if row++; row == 1 {
			continue
		}
		// Uneven pauses keep the keys out of step with the console's frames.
		time.Sleep(time.Duration(10+row%17) * time.Millisecond)
		var invoice struct{ Number string }
		if line.Defect == "" {
			if err := json.Unmarshal([]byte(line.Response), &invoice); err != nil {
				return err
			}
		}
		took, err := c.press("j", invoice.Number)
		if err != nil {
			return err
		}
		if line.Defect == "" {
			times = append(times, took)
		}
		if len(times) == presses {
			break
		}
	}
	slices.Sort(times)
	within("A key press, 99th percentile", times[len(times)*99/100], 16*time.Millisecond,
		fmt.Sprintf("%d presses of `j`, until the record is drawn; median %.1f ms", len(times), times[len(times)/2].Seconds()*1000))
	return nil
}
