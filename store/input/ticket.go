package input

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/store/input/paper"
)

// A ticket is the id of a request that seam made, by which its reply finds its document. A document's own id
// will not do: in a batch, ids must differ from each other, be short and have few kinds of characters.
const recordTicket, fileTicket = "seam-record-", "seam-file-"

// RecordTicket returns the ticket of a stored record, which no record of another store has.
func RecordTicket(number int, id, source string) string {
	return recordTicket + strconv.Itoa(number) + "-" + ticketHash(id+"\x00"+source)
}

// FileTicket returns the ticket of one of the names that paper.Folder.Documents gives.
func FileTicket(name string) string { return fileTicket + ticketHash(name) }

func ticketHash(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

func byTicket(ctx context.Context, folder *paper.Folder) (map[string]string, error) {
	names, err := folder.Documents(ctx)
	tickets := make(map[string]string, len(names))
	for _, name := range names {
		tickets[FileTicket(name)] = name
	}
	return tickets, err
}

// resolveTicket gives an item whose id is a ticket the id of its document.
func (p *pipeline[T]) resolveTicket(item *Item, notes *notes) {
	var err error
	switch rest, isRecord := strings.CutPrefix(item.ID, recordTicket); {
	case isRecord && p.in.options.Tie != nil:
		digits, _, _ := strings.Cut(rest, "-")
		number, _ := strconv.Atoi(digits) // no record has the number 0
		err = p.in.options.Tie(item, number)
	case !strings.HasPrefix(item.ID, fileTicket):
	case p.folder == nil:
		notes.fileName, notes.fileNames = item.ID, notes.fileNames+1
		err = errors.New("it answers a file; give the folder with --sources")
	default:
		names, listErr := p.ticketed()
		name, found := names[item.ID]
		if !found {
			err = cmp.Or(listErr, errors.New("it answers a file that is not in the folder of sources"))
			break
		}
		item.ID, item.Source = name, ""
	}
	if err != nil {
		item.Response.Stop, item.Response.Detail = engine.StopUnreadable, err.Error()
	}
}
