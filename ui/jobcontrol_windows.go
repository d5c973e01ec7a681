package ui

func hasJobControl() bool { return false }
