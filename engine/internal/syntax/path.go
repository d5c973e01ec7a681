package syntax

import (
	"strings"

	"github.com/seam/seam/engine/internal/spelling"
)

// startsWithDrive reports whether raw starts as C:\ does, with a single backslash.
func startsWithDrive(raw string) bool {
	return len(raw) >= 3 && isLetter(raw[0]) && raw[1:3] == `:\` && !strings.HasPrefix(raw[3:], `\`) && !startsUnicodeEscape(raw[2:])
}

func endsWithDriveLetter(text string) bool {
	n := len(text)
	return n >= 2 && text[n-1] == ':' && isLetter(text[n-2]) && (n == 2 || !isLetter(text[n-3]))
}

// inPath judges an escape in a string that starts with a drive.
func (e *evidence) inPath(i int) certainty {
	e.gather()
	rest := e.raw[i+2:]
	startsName := rest == "" || isLower(rest[0]) || spelling.IsDigit(rest[0]) || strings.IndexByte("_-", rest[0]) >= 0
	endsSentence := strings.IndexByte(" .!?,", e.raw[i-1]) >= 0
	// Q:\nwhat is due? and A:\nyes start as a path does.
	unusualDrive := (e.raw[0]|0x20)-'c' > 'f'-'c' && i == len("A:") && !strings.Contains(rest, `\`)
	hasOneKindOfEscape := !e.unescaped && (e.escapeLetters == "n" || e.escapeLetters == "t")
	mayBeLabel := hasOneKindOfEscape && (e.hasSpace || unusualDrive)
	if startsName && !endsSentence && !e.endsFileName(i) && !mayBeLabel && len(e.raw) > len(`C:\n`) {
		return certain
	}
	return possible
}

const longestPath = 260

// nearDrive reports whether a drive starts the run of text without spaces that holds i.
func (e *evidence) nearDrive(i int) bool { return e.driveBefore(i) >= 0 }

// driveBefore returns the offset of the colon of that drive, or -1.
func (e *evidence) driveBefore(i int) int {
	for j := i; j > max(i-longestPath, 1) && e.raw[j-1] != ' '; j-- {
		if e.raw[j] == '\\' && !strings.HasPrefix(e.raw[j:], `\"`) && endsWithDriveLetter(e.raw[:j]) {
			return j - 1
		}
	}
	return -1
}

// inWord judges an escape that has text on both sides, as each backslash of a path has.
func (e *evidence) inWord(i int) certainty {
	drive := e.driveBefore(i)
	if drive < 0 && !isLetter(e.raw[i-1]) && !spelling.IsDigit(e.raw[i-1]) && strings.IndexByte(".%)_", e.raw[i-1]) < 0 {
		return unlikely
	}
	if e.gather(); e.latex {
		return unlikely
	}
	if drive < 0 {
		if e.unescapedWord {
			return possible
		}
		return unlikely
	}
	word, _, _ := strings.Cut(e.raw[drive:min(len(e.raw), i+longestPath)], " ")
	path := evidence{raw: word}
	path.gather()
	switch doubled := strings.HasPrefix(word, `:\\`); {
	case path.unescapedWord && !doubled && e.endsFileName(i):
		return possible
	case path.unescapedWord && !doubled:
		return certain
	case doubled && drive == 1 && !e.hasSpace, !doubled && (len(path.escapeLetters) > 1 || hasExtension(word)):
		return possible
	}
	return unlikely
}

// endsFileName reports whether the \n at i follows a name with an extension, where a line could end.
func (e *evidence) endsFileName(i int) bool {
	const longestExtension = len(".docx")
	return e.raw[i+1] == 'n' && hasExtension(e.raw[max(i-longestExtension, 0):i])
}

func hasExtension(word string) bool {
	word = strings.TrimRight(word, ".,;)")
	dot := strings.LastIndexByte(word, '.')
	extension := word[dot+1:]
	return dot >= 0 && len(extension) >= 2 && len(extension) <= 4 && commandName(extension) == extension
}
