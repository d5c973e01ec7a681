package input

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"sync"
	"unicode"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/reply"
)

// pieceKind says how a piece is decoded.
type pieceKind uint8

const (
	jsonPiece pieceKind = iota
	// stringPiece is an item of a list of strings.
	stringPiece
	rowPiece
	rawPiece
	// filePiece is a file in a folder: a provider's reply, or else one raw response.
	filePiece
	streamPiece
	tooLargePiece
	unreadablePiece
)

// piece is a stretch of input that can be decoded on its own.
type piece struct {
	kind   pieceKind
	text   []byte
	origin *origin
	// start is an offset in the file's text.
	start int64
	endMark
	line int
	// index counts the items of a list from 1, and is 0 outside one.
	index int
	// wrapperLine is that of the object around the list, or 0.
	wrapperLine int
	replaces    bool
	replies     []reply.Reply // of a streamPiece
	reason      string        // of an unreadablePiece
}

// endMark is the offset at which a piece ends, with the sum and head that a Mark has there.
type endMark struct {
	end       int64
	sum, head uint64
}

// origin is what the pieces of one file share.
type origin struct {
	// file is the value of Item.File, and label starts the id of an item that has none.
	file, label string
	table       *table
	isSheet     bool
	// whole means that the file is one piece.
	whole bool
}

// run is the pieces of one chunk.
type run struct {
	pieces []piece
	bytes  int
	read   int64
	// spent, if not nil, is a block that no later run has a piece in.
	spent *block
}

var pieceLists = sync.Pool{New: func() any { return new(make([]piece, 0, chunkPieces)) }}

// recycle lets later runs use the memory of this one. It and all before it must be done with.
func (r *run) recycle() {
	if r.spent != nil {
		blocks.Put(r.spent)
	}
	clear(r.pieces)
	pieceLists.Put(new(r.pieces[:0]))
}

// splitter cuts the files of an input into pieces.
type splitter struct {
	in    *Input
	limit int
	send  func(run) error
	// live, if not nil, gets the text of each stream as it arrives.
	live Listener
	run  run
	// finished counts the stored bytes of the files before this one.
	finished int64
	// Those of the current file:
	file   *textFile
	text   *window
	origin *origin
	from   *Mark
	stream savedStream
	// fenced means that the file was copied from Markdown with its fence.
	fenced bool
}

// split calls send with each run of pieces. A piece over limit bytes is a tooLargePiece.
func (in *Input) split(ctx context.Context, limit int, send func(run) error) error {
	s := &splitter{in: in, limit: limit, send: send}
	for _, file := range in.Files() {
		if in.later[file] {
			continue
		}
		if err := s.splitFile(ctx, file); err != nil {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return errors.Join(cannotRead(in.nameOf(file), err), s.flush())
		}
	}
	return s.flush()
}

func (s *splitter) splitFile(ctx context.Context, file string) (err error) {
	s.file, err = s.in.open(ctx, file, s.in.options.Follow)
	if err != nil {
		return err
	}
	defer s.file.close()
	s.text = newWindow(s.file, s.file.size, s.limit)
	s.text.beforeRead = ctx.Err
	if s.in.mayPause() {
		s.text.beforeRead = s.flush
	}
	s.origin, s.from, s.stream = &origin{file: file, label: file, isSheet: s.file.isSheet}, nil, savedStream{}
	if file == "" {
		s.origin.label = filepath.Base(s.in.Name)
	}
	if s.in.resumed != nil {
		s.text.sum = newDigest(s.in.resumed[file])
	}
	if mark, ok := s.in.resumed[file]; ok {
		s.from = &mark
	}
	if err := s.splitText(s.in.nameOf(file)); err != nil {
		return err
	}
	s.finished += s.file.stored.count
	s.file.stored.count = 0
	return s.text.failure()
}

func (s *splitter) splitText(name string) error {
	format := s.in.options.Format
	switch {
	case format == Raw:
		return s.splitWhole(rawPiece, min(s.limit, engine.MaxResponseBytes))
	case s.origin.isSheet:
		return s.splitJSON()
	}
	named, _ := ParseFormat(extension(name)) // any other extension says nothing
	// A log keeps its kind when it is renamed to app.jsonl.1.
	isBatch := s.in.IsBatch(s.origin.file) || s.from != nil && !s.from.Whole
	head := s.head(isBatch)
	switch {
	case format == SSE || format == "" && !startsJSON(head) && (named == SSE || s.text.recogniseStream() == SSE):
		return s.splitEvents()
	case !isBatch:
		return s.splitWhole(filePiece, s.limit)
	case len(head) == 0:
		return nil
	}
	if err := refuseBinary(head); err != nil {
		return err
	}
	s.fenced = bytes.HasPrefix(head, fence)
	if format == CSV || format == "" && !startsJSON(head) && named != JSON {
		found, err := s.findTable(format == CSV || named == CSV || s.in.options.columns != nil)
		if err != nil {
			return err
		}
		if found {
			return s.splitRows()
		}
	}
	return s.splitJSON()
}

// IsBatch reports whether one of Files is read as many responses, going by its name and the options.
func (in *Input) IsBatch(file string) bool {
	if in.options.Format != "" || file == "" {
		return in.options.Format != Raw
	}
	named, _ := ParseFormat(extension(file))
	return named != "" && extension(file) != "json" || extension(file) == "xlsx" || in.options.Fields.Response != ""
}

var fence = []byte("```")

// isFence reports whether a line is the fence around a file, and so no part of it.
func (s *splitter) isFence(line []byte) bool {
	language, ok := bytes.CutPrefix(line, fence)
	return s.fenced && ok && !bytes.ContainsFunc(language, func(r rune) bool { return !unicode.IsLetter(r) })
}

// splitWhole takes the text as one piece. It reads no further than shows that to be over a limit.
func (s *splitter) splitWhole(kind pieceKind, limit int) error {
	next, w := s.begin(kind), s.text
	for more := true; more && len(w.buf) <= limit; {
		more = w.more()
	}
	w.at, w.limit = min(len(w.buf), limit+1), limit
	s.cut(&next)
	s.origin.whole, next.replaces = true, s.from != nil
	return s.add(&next)
}

// begin returns a piece that starts at the start of the window.
func (s *splitter) begin(kind pieceKind) piece {
	return piece{kind: kind, origin: s.origin, start: s.text.offset, line: s.text.line}
}

// cut ends a piece at the cursor.
func (s *splitter) cut(p *piece) {
	text, whole := s.text.cut()
	p.text = text
	if !whole {
		p.kind = tooLargePiece
	}
	p.end = s.text.offset
	if s.text.sum != nil {
		p.sum, p.head = s.text.sum.Sum64(), s.text.sum.head
	}
}

// add passes a piece on, unless an earlier run has read it or a failed read has cut it short.
func (s *splitter) add(p *piece) error {
	if err := s.text.failure(); err != nil {
		return err
	}
	if s.from != nil {
		if s.text.sum.differs {
			return ErrRewritten
		}
		if p.end <= s.from.Size {
			return nil
		}
		p.replaces = p.replaces || p.start < s.from.Size
	}
	if s.run.pieces == nil {
		s.run.pieces = *pieceLists.Get().(*[]piece)
	}
	s.run.pieces = append(s.run.pieces, *p)
	s.run.bytes += int(min(p.end-p.start, int64(s.limit)))
	// A document takes far longer to read than a line, and may be far larger.
	if s.run.bytes >= chunkBytes || len(s.run.pieces) == chunkPieces || s.live != nil || s.in.options.Sources != "" {
		return s.flush()
	}
	return nil
}

func (s *splitter) flush() error {
	if len(s.run.pieces) == 0 {
		return nil
	}
	full := s.run
	full.read = s.finished
	if s.file != nil {
		read := s.file.stored.count
		if s.in.options.Sources != "" { // what is buffered is then long in coming
			read = min(read, full.pieces[len(full.pieces)-1].end)
		}
		full.read += read
	}
	full.spent, s.text.spent, s.run = s.text.spent, nil, run{}
	return s.send(full)
}
