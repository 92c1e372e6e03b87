package collector

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hiptrace/hiptrace/internal/spool"
)

// ErrRunning reports a trace that its process is still writing.
var ErrRunning = errors.New("its process is still running")

// ErrFinished reports a trace that needs no recovery.
var ErrFinished = errors.New("it is finished already")

// Recovered describes a trace that Recover finished.
type Recovered struct {
	Path          string
	Rows, Dropped int64
	// Notes say what could not be recovered.
	Notes []string
}

// Unfinished reports whether the trace's process is still writing it, or died doing so.
func Unfinished(trace string) bool {
	_, err := os.Stat(journalPath(trace))
	return err == nil
}

// View writes a finished copy of an unfinished trace into a folder, and returns its path. It changes
// nothing, so it is safe beside a live process. If the trace is finished meanwhile, it returns the trace.
func View(trace, folder string) (string, error) {
	r, err := gather(trace)
	if errors.Is(err, ErrFinished) || (errors.Is(err, fs.ErrNotExist) && !Unfinished(trace)) {
		return trace, nil
	}
	if err != nil {
		return "", err
	}
	defer r.close()
	if r.isAnothers {
		return trace, nil
	}
	file, err := os.CreateTemp(folder, "*"+r.extension())
	if err != nil {
		return "", err
	}
	if !r.running {
		r.notes = append(r.notes, "The trace is unfinished; to finish it, run: hiptrace recover "+asTyped(trace))
	}
	_, err = r.writeCopy(file)
	return file.Name(), errors.Join(err, file.Close())
}

// Recover finishes the trace of a process that died. `source` is the trace, or the folder of its spool.
// The trace is finished in place, or with a destination copied there. It is safe to interrupt and to repeat.
func Recover(source, destination string) (Recovered, error) {
	trace, folder := locate(source)
	if !Unfinished(trace) && folder == "" {
		if _, err := os.Stat(trace); err != nil {
			return Recovered{}, fmt.Errorf("%s: %w, and no journal or spool names it; hiptrace doctor lists the spools left here", trace, cause(err))
		}
		return Recovered{Path: trace}, fmt.Errorf("%s: %w", trace, ErrFinished)
	}
	if folder != "" {
		return recoverWithoutJournal(trace, folder, destination)
	}

	// Two recoveries take turns.
	lock, err := os.OpenFile(journalPath(trace), os.O_RDWR, 0)
	if err == nil {
		defer lock.Close()
		lockJournal(lock, spool.LockFinishing)
	}
	r, err := gather(trace)
	if errors.Is(err, ErrFinished) {
		os.Remove(journalPath(trace))
	}
	if errors.Is(err, ErrFinished) || (errors.Is(err, fs.ErrNotExist) && !Unfinished(trace)) {
		return Recovered{Path: trace}, fmt.Errorf("%s: %w", trace, ErrFinished)
	}
	if err != nil {
		return Recovered{}, err
	}
	defer r.close()
	return r.finish(destination)
}

// locate returns the trace that source stands for and, only if its journal is gone, its spool.
func locate(source string) (trace, folder string) {
	source = strings.TrimSuffix(filepath.Clean(source), spool.JournalSuffix)
	if IsSpool(source) {
		found := describeSpool(source)
		for _, candidate := range renamings(found.Output) {
			if j, err := loadJournal(candidate); err == nil && sameFile(j.spool, source) {
				return candidate, ""
			}
		}
		return found.Output, source
	}
	if _, err := os.Stat(source); err != nil && !Unfinished(source) {
		absolute, _ := filepath.Abs(source)
		for _, left := range LeftSpools() {
			if left.Output == absolute {
				return source, left.Folder
			}
		}
	}
	return source, ""
}

// renamings lists the unfinished traces that may once have had this name.
func renamings(trace string) []string {
	traces := []string{trace}
	entries, _ := os.ReadDir(filepath.Dir(trace))
	for _, item := range entries {
		if name, unfinished := strings.CutSuffix(item.Name(), spool.JournalSuffix); unfinished {
			traces = append(traces, filepath.Join(filepath.Dir(trace), name))
		}
	}
	return traces
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

func recoverWithoutJournal(trace, folder, destination string) (Recovered, error) {
	r := &remains{journal: &journal{spool: folder}, running: spool.InUse(folder), trace: trace, withoutJournal: true}
	defer r.close()
	if err := r.openSpool(latestCheckpoint(folder)); err != nil {
		return Recovered{}, fmt.Errorf("%s: %w; if it is of no use, delete it", folder, err)
	}
	r.lose(r.joiner.Rows, "were written to a file that is gone")
	if destination == "" {
		if _, err := os.Lstat(trace); err == nil || trace == "" {
			return Recovered{}, fmt.Errorf("%s: the name of its trace, %s, has been taken since; choose another with -o", folder, trace)
		}
		destination = trace
	}
	return r.finish(destination)
}

func (r *remains) finish(destination string) (result Recovered, err error) {
	if r.running {
		return Recovered{Path: r.trace}, fmt.Errorf("%s: %w", r.trace, ErrRunning)
	}
	if (destination == "" || sameFile(destination, r.trace)) && (r.isFIFO || r.isAnothers) {
		destination = strings.TrimSuffix(r.trace, filepath.Ext(r.trace)) + ".recovered.parquet"
	}
	if destination == "" || (sameFile(destination, r.trace) && !r.withoutJournal) {
		result, err = r.finishInPlace()
	} else {
		result, err = r.finishAt(destination)
	}
	if err != nil {
		return result, fmt.Errorf("cannot write %s: %w; nothing was lost, so make room or choose another place with -o", result.Path, cause(err))
	}
	// A copy leaves the original as it was, unless there is no original to finish.
	if result.Path == r.trace || r.output == nil || r.isAnothers {
		if !r.withoutJournal {
			os.Remove(journalPath(r.trace))
		}
		if r.spool != nil || r.journal.spoolIsUseless {
			removeSpool(r.journal.spool)
		}
	}
	return result, nil
}

// finishInPlace cuts off what the journal does not vouch for, so a second attempt starts as the first did.
func (r *remains) finishInPlace() (Recovered, error) {
	file, err := os.OpenFile(r.trace, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return Recovered{Path: r.trace}, err
	}
	defer file.Close()
	if _, err := file.Seek(r.end(), io.SeekStart); err != nil {
		return Recovered{Path: r.trace}, err
	}
	result, err := r.writeRest(r.trace, file)
	size, seekErr := file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, seekErr); err != nil {
		return result, err
	}
	return result, errors.Join(file.Truncate(size), file.Sync(), file.Close())
}

func (r *remains) finishAt(destination string) (Recovered, error) {
	if len(r.segments) > 0 && isArrowStream(destination) != isArrowStream(r.trace) {
		return Recovered{Path: destination}, fmt.Errorf("the trace is in %s format; name it so, then use hiptrace convert", r.extension())
	}
	if _, err := os.Lstat(destination); err == nil {
		return Recovered{Path: destination}, fs.ErrExist
	}
	// The name ends as the destination's does, which decides the format.
	partial := filepath.Join(filepath.Dir(destination), ".recovering-"+filepath.Base(destination))
	file, err := os.Create(partial)
	if err != nil {
		return Recovered{Path: destination}, err
	}
	defer os.Remove(partial)
	result, err := r.writeCopy(file)
	result.Path = destination
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return result, err
	}
	return result, os.Rename(partial, destination)
}
