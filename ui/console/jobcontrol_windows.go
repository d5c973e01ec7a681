package console

func hasJobControl() bool { return false }
