// Package importer reads the traces of other tools.
package importer

import (
	"io"

	"github.com/hiptrace/hiptrace/internal/tracefile"
	"github.com/hiptrace/hiptrace/schemas"
)

// HeadBytes is how much of a file Detect needs.
const HeadBytes = 256 << 10

// Format is a kind of file that can be imported.
type Format int

// Source is a file to import.
type Source struct {
	Name   string
	Format Format
	Open   func() (io.Reader, error)
}

// Detect recognises a file by its first bytes.
func Detect([]byte) (Format, error) { return 0, tracefile.ErrForeign }

// Runs groups the files that describe one process.
func Runs([]Source) (runs [][]Source, notes []string) { return nil, nil }

// Import passes the events of one group from Runs to emit.
func Import([]Source, func(*schemas.Event)) (*schemas.Metadata, error) {
	return nil, tracefile.ErrForeign
}
