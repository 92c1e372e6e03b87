// Package input turns a command's arguments into finished Parquet traces in hiptrace's own layout.
// Whatever is something else is converted into a temporary file.
package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/hiptrace/hiptrace/internal/importer"
	"github.com/hiptrace/hiptrace/internal/tracefile"
	"github.com/hiptrace/hiptrace/internal/tracewriter"
	"github.com/hiptrace/hiptrace/schemas"
)

// Set is the traces that a command reads. No event is in two of its files.
type Set struct {
	Files []*tracefile.File
	// Notes are for stderr: what was left out, and what else the user may have meant to give.
	Notes []string
	// Converted is set if any file is a temporary conversion, which was written for speed, not size.
	Converted bool

	sources []os.FileInfo
	closers []io.Closer
	// holdsParts remembers each folder that was looked at: a shell may pass thousands of files from one.
	holdsParts map[string]bool
}

// Open opens files, glob patterns and folders; "-" is standard input.
func Open(args []string) (*Set, error) {
	s := &Set{holdsParts: map[string]bool{}}
	if err := s.open(args); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close closes the files, which frees the temporary ones.
func (s *Set) Close() {
	for _, closer := range s.closers {
		_ = closer.Close()
	}
	s.closers = nil
}

// Reads reports whether path is one of the files that the set was read from.
func (s *Set) Reads(path string) bool {
	for _, name := range []string{path, path + journalSuffix} {
		if info, err := os.Stat(name); err == nil && s.reads(info) {
			return true
		}
	}
	return false
}

func (s *Set) reads(info os.FileInfo) bool {
	for _, source := range s.sources {
		if os.SameFile(source, info) {
			return true
		}
	}
	return false
}

func (s *Set) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *Set) open(args []string) error {
	if len(args) == 0 {
		return errors.New("no trace given")
	}
	var foreign []importer.Source
	var named []string
	for _, arg := range args {
		before := len(s.Files)
		found, searched, err := s.openArg(arg)
		if err != nil {
			return err
		}
		foreign = append(foreign, found...)
		if !searched && len(s.Files) > before {
			named = append(named, s.Files[before].Name)
		}
	}
	if err := s.importAll(foreign); err != nil {
		return err
	}
	if err := s.dropRepeats(); err != nil {
		return err
	}
	s.noteSiblings(named)
	s.noteMixtures()
	return nil
}

// importAll passes over a trace with no events, such as a launcher's, unless there is no other.
func (s *Set) importAll(sources []importer.Source) error {
	runs, notes := importer.Runs(sources)
	s.Notes = append(s.Notes, notes...)
	var idle []string
	var refusal error
	for _, run := range runs {
		f, err := s.convert(run[0].Name, func(emit func(*schemas.Event)) (*schemas.Metadata, error) {
			return importer.Import(run, emit)
		})
		switch {
		case errors.Is(err, importer.ErrNoEvents):
			idle, refusal = append(idle, run[0].Name), err
		case err != nil:
			return err
		default:
			s.Files = append(s.Files, f)
		}
	}
	if len(s.Files) == 0 {
		return refusal
	}
	if len(idle) > 0 {
		s.notef("left out as holding no events: %s", some(idle))
	}
	return nil
}

// scratch creates a file with no name, so that nothing is left behind however the command ends.
func (s *Set) scratch(name string) (*os.File, error) {
	file, err := os.CreateTemp("", "hiptrace-")
	if err != nil {
		return nil, scratchError(name, err)
	}
	s.closers = append(s.closers, file)
	return file, os.Remove(file.Name())
}

func scratchError(name string, err error) error {
	return fmt.Errorf("%s: cannot write a temporary copy in %s: %w; set TMPDIR to a folder with room",
		name, os.TempDir(), tracefile.Cause(err))
}

// convert makes a temporary trace of the events that read emits.
func (s *Set) convert(name string, read func(emit func(*schemas.Event)) (*schemas.Metadata, error)) (*tracefile.File, error) {
	file, err := s.scratch(name)
	if err != nil {
		return nil, err
	}
	s.Converted = true
	writer := tracewriter.NewParquet(file, nil)
	metadata, err := read(func(e *schemas.Event) {
		if writer.Append(e); writer.Full() {
			_, _ = writer.Flush() // Finish repeats the error
		}
	})
	if err != nil {
		return nil, err
	}
	if err := writer.Finish(metadata); err != nil {
		return nil, scratchError(name, err)
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, scratchError(name, err)
	}
	return tracefile.Read(name, file, size)
}

// rewrite makes a temporary trace of the events of f that keep accepts.
func (s *Set) rewrite(f *tracefile.File, metadata *schemas.Metadata, keep func(*schemas.Event) bool) (*tracefile.File, error) {
	return s.convert(f.Name, func(emit func(*schemas.Event)) (*schemas.Metadata, error) {
		for e, err := range f.Events() {
			if err != nil {
				return nil, err
			}
			if keep(e) {
				emit(e)
			}
		}
		return metadata, nil
	})
}

// spill copies what can be read only once, or only in order, to a temporary file.
func (s *Set) spill(name string, r io.Reader) (*io.SectionReader, error) {
	file, err := s.scratch(name)
	if err != nil {
		return nil, err
	}
	size, err := bufio.NewReaderSize(r, 1<<20).WriteTo(struct{ io.Writer }{file})
	if pathError, ok := errors.AsType[*os.PathError](err); ok && pathError.Op == "write" {
		return nil, scratchError(name, err)
	} else if err != nil {
		return nil, readError(name, err)
	}
	return io.NewSectionReader(file, 0, size), nil
}
