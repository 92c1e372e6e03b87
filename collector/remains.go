package collector

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/cespare/xxhash/v2"

	"github.com/hiptrace/hiptrace/collector/internal/join"
	"github.com/hiptrace/hiptrace/internal/spool"
	"github.com/hiptrace/hiptrace/internal/tracewriter"
	"github.com/hiptrace/hiptrace/schemas"
)

// snapshotAttempts is how often a live spool is copied before settling for the output alone.
const snapshotAttempts = 8

// remains is what there is of an unfinished trace. Any part of it may be missing.
type remains struct {
	trace                           string
	journal                         *journal
	running, isFIFO, withoutJournal bool
	// isWhole is set if the file has its ending, and isAnothers if it has that of another run: it was
	// copied there, and the journal is stale.
	isWhole, isAnothers bool

	// segments are those of the journal that the output still holds.
	output   *os.File
	segments []tracewriter.Segment

	mapped, spool *spool.Spool
	joiner        *join.Joiner
	writer        tracewriter.Writer

	lost  int64
	notes []string
}

func (r *remains) close() {
	r.output.Close()
	if r.mapped != nil {
		r.mapped.Close()
	}
}

func (r *remains) extension() string {
	if isArrowStream(r.trace) && len(r.segments) > 0 {
		return ".arrows"
	}
	return ".parquet"
}

func (r *remains) end() int64 {
	if len(r.segments) == 0 {
		return 0
	}
	return r.segments[len(r.segments)-1].End
}

func (r *remains) lose(rows int64, how string) {
	if r.lost += rows; rows > 0 {
		r.notes = append(r.notes, fmt.Sprintf("%s %s.", events(rows), how))
	}
}

// gather finds the remains. A live collector reuses spool space after each entry in its journal, so a
// copy of its spool holds only if the journal has not grown meanwhile.
func gather(trace string) (*remains, error) {
	for attempt := 1; ; attempt++ {
		j, err := loadJournal(trace)
		if err != nil {
			return nil, err
		}
		r := &remains{trace: trace, journal: j, running: spool.InUse(j.spool) || isLocked(trace)}
		if err = errSpoolGone; j.spoolIsUseless && IsSpool(j.spool) {
			err = errNoCheckpoint
		} else if IsSpool(j.spool) && attempt < snapshotAttempts {
			err = r.openSpool(j.checkpoint)
			if again, journalErr := loadJournal(trace); journalErr != nil || again.entries != j.entries {
				r.close()
				continue
			}
		}
		switch {
		case errors.Is(err, fs.ErrPermission):
			r.close()
			return nil, fmt.Errorf("%s: its spool cannot be read: %w; run this as the user who ran the program", trace, err)
		case err != nil && r.running:
			r.joiner, r.spool = nil, nil
			r.notes = append(r.notes, "The events of the last few seconds have yet to reach the file.")
		case err != nil:
			r.joiner, r.spool = nil, nil
			r.notes = append(r.notes, fmt.Sprintf(
				"The events of the last few seconds are missing, and not counted: they were only in the spool on %s, and %v.", j.host, err))
		}
		if r.joiner != nil {
			j.segments = j.segments[:j.checkpointSegments]
		}
		if r.openOutput(); r.isWhole && r.joiner == nil && !r.running {
			r.close()
			return nil, ErrFinished
		}
		return r, nil
	}
}

var (
	errSpoolGone    = errors.New("it is not here")
	errNoCheckpoint = errors.New("there was no room beside it for the collector's state")
)

func (r *remains) openSpool(checkpoint int) (err error) {
	if r.mapped, err = spool.Map(r.journal.spool, false); err != nil {
		return err
	}
	if r.spool = r.mapped; r.running {
		r.spool = r.mapped.Snapshot()
	}
	r.joiner = join.New(r.spool, r.journal.spool, func(e *schemas.Event) { r.writer.Append(e) })
	return loadCheckpoint(r.joiner, r.journal.spool, checkpoint)
}

func (r *remains) openOutput() {
	var size int64
	status, err := os.Stat(r.trace)
	if r.isFIFO = err == nil && !status.Mode().IsRegular(); err == nil && !r.isFIFO {
		if r.output, err = os.Open(r.trace); err == nil {
			size = status.Size()
			r.isWhole, r.isAnothers = inspectEnding(r.output, size, r.journal.run)
		}
		if r.isAnothers {
			size = 0
		}
	}
	var missing int64
	for _, segment := range r.journal.segments {
		if segment.End <= size && segment.End > r.end() && missing == 0 {
			r.segments = append(r.segments, segment)
		} else {
			missing += segment.Rows
		}
	}
	if r.isFIFO {
		r.lose(missing, "went into the FIFO, and are not here")
	} else {
		r.lose(missing, "were written to the file, which has since been cut short or removed")
	}
}

// inspectEnding looks for the end of a Parquet file or an Arrow stream, and for the run that it names.
func inspectEnding(file *os.File, size int64, run string) (isWhole, isAnothers bool) {
	const searched = 64 << 10
	head, tail := make([]byte, min(size, searched)), make([]byte, min(size, searched))
	_, _ = file.ReadAt(head, 0)
	_, _ = file.ReadAt(tail, size-int64(len(tail)))
	isWhole = size > 8 && (bytes.HasSuffix(tail, []byte("PAR1")) || bytes.HasSuffix(tail, []byte("\xff\xff\xff\xff\x00\x00\x00\x00")))
	return isWhole, isWhole && !bytes.Contains(head, []byte(run)) && !bytes.Contains(tail, []byte(run))
}

// writeCopy writes the whole trace to an empty file.
func (r *remains) writeCopy(file *os.File) (Recovered, error) {
	if r.end() > 0 {
		if _, err := io.CopyN(file, r.output, r.end()); err != nil {
			return Recovered{Path: file.Name()}, err
		}
	}
	return r.writeRest(file.Name(), file)
}

// writeRest continues a file that holds the segments.
func (r *remains) writeRest(path string, w io.Writer) (Recovered, error) {
	result := Recovered{Path: path, Notes: r.notes}
	for _, segment := range r.segments {
		result.Rows += segment.Rows
	}
	if r.joiner != nil {
		r.joiner.Poll(true)
	}
	r.writer = newWriter(path, w, r.process(), r.segments)
	if r.joiner != nil {
		written := r.joiner.Rows
		for more := true; more; {
			if more = r.joiner.Step(); r.writer.Full() {
				if _, err := r.writer.Flush(); err != nil {
					return result, err
				}
			}
		}
		r.joiner.Finish()
		result.Rows += r.joiner.Rows - written
	}
	process := r.process()
	result.Dropped = process.Dropped
	return result, r.writer.Finish(metadataOf(process))
}

func (r *remains) process() (process schemas.Process) {
	switch j := r.journal; {
	case r.joiner != nil:
		process = r.joiner.Process()
	case j.last.Process != nil:
		process = *j.last.Process
	default:
		process = schemas.Process{
			Process: int64(xxhash.Sum64String(j.run+j.host+j.spool) >> 11),
			Run:     j.run, Host: j.host, Source: schemas.SourceHiptrace, GPUTiming: schemas.TimingMissing,
			Ending: schemas.Ending{State: schemas.EndRunning},
		}
	}
	if process.Ending.State == schemas.EndRunning && !r.running {
		process.Ending.State = schemas.EndDied
	}
	process.Dropped += r.lost
	process.Notes = append(process.Notes[:len(process.Notes):len(process.Notes)], r.notes...)
	return process
}
