package input

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hiptrace/hiptrace/collector"
	"github.com/hiptrace/hiptrace/internal/spool"
)

const journalSuffix = spool.JournalSuffix

// loadFinished is load, but of a trace that has a journal it gives a finished copy. The output
// itself may then be empty, absent or a pipe.
func (s *Set) loadFinished(path string) (*io.SectionReader, error) {
	if path == stdin || !collector.Unfinished(path) {
		return s.load(path)
	}
	if journal, err := os.Stat(path + journalSuffix); err == nil {
		if s.reads(journal) {
			return nil, nil
		}
		s.sources = append(s.sources, journal)
	}
	folder, err := os.MkdirTemp("", "hiptrace-")
	if err != nil {
		return nil, scratchError(path, err)
	}
	defer os.RemoveAll(folder) // the copy is open by then
	view, err := collector.View(path, folder)
	if err != nil && !strings.HasPrefix(err.Error(), path) {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if err != nil {
		return nil, err
	}
	return s.load(view)
}
