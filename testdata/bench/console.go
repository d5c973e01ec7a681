package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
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

func (c *console) close() {
	_ = c.cmd.Process.Kill()
	_ = c.terminal.Close()
	_ = c.cmd.Wait()
}

// timeConsole times the opening. Package console has the benchmarks of its keys.
func (b *bench) timeConsole() error {
	return quick("The console's first screen", 100*time.Millisecond, func() (time.Duration, error) {
		start := time.Now()
		c, err := b.openConsole()
		if err != nil {
			return 0, err
		}
		defer c.close()
		return time.Since(start), nil
	})
}
