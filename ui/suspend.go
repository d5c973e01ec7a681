package ui

import tea "github.com/charmbracelet/bubbletea"

// suspend hands the terminal back to the shell. No job may be under way by then, as one that
// held the store would keep everyone else out for as long as the console is stopped.
func (c *console) suspend() {
	switch task := c.shell.Beside(); {
	case !hasJobControl():
		c.shell.Warn("There is no shell here to go back to. q quits, and nothing is lost.")
	case task != nil:
		c.shell.Warn("%s has not finished. Wait for it, or stop it with ctrl+c.", task.Label)
	case !c.suspended:
		c.suspended = true
		c.commands = append(c.commands, func() tea.Msg {
			c.shell.Pause()
			return tea.Suspend()
		})
	}
}

func (c *console) resume() {
	c.suspended = false
	c.shell.Resume()
	c.commands = append(c.commands, tea.EnableMouseCellMotion)
}
