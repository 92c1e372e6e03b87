package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hiptrace/hiptrace/collector"
	"github.com/hiptrace/hiptrace/internal/spool"
	"github.com/hiptrace/hiptrace/internal/tracefile"
	"github.com/hiptrace/hiptrace/schemas"
)

const journalSuffix = spool.JournalSuffix

// parts is the folder that a job's processes write to.
type parts struct {
	output, folder, host string
	// started is by the file system's clock, which on a cluster may not be ours.
	started time.Time
	lock    *os.File
}

func newParts(output string) (*parts, error) {
	if status, err := os.Stat(output); err == nil && status.IsDir() {
		output = filepath.Join(output, "trace.parquet")
	} else if err == nil && !status.Mode().IsRegular() && !isStream(output) {
		return nil, fmt.Errorf("cannot write %s: it is no plain file; for a FIFO, give it a name that ends in .arrows", output)
	}
	host, _ := os.Hostname()
	p := &parts{output: output, host: host}
	parent := filepath.Dir(output)
	for strings.Contains(parent, "%") && !exists(parent) {
		parent = filepath.Dir(parent)
	}
	pattern, _ := filepath.Rel(parent, output) // parent is a start of output
	folder, err := filepath.Abs(filepath.Join(parent, tracefile.PartsName(pattern, host, os.Getpid())))
	if err == nil {
		err = os.Mkdir(folder, 0o777)
	}
	if err == nil {
		err = p.claim(folder)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w; choose another place with -o", output, tracefile.Cause(err))
	}
	return p, nil
}

// claim takes the folder until close. Where the file system has no locks, it goes without.
func (p *parts) claim(folder string) (err error) {
	if p.lock, err = os.Open(folder); err != nil {
		return err
	}
	status, err := p.lock.Stat()
	if err == nil && errors.Is(unix.Flock(int(p.lock.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		err = collector.ErrRunning
	}
	if err != nil {
		p.lock.Close()
		return err
	}
	p.folder, p.started = folder, status.ModTime()
	return nil
}

// close removes the folder if nothing is left in it.
func (p *parts) close() {
	os.Remove(p.folder)
	p.lock.Close()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// An Arrow stream is read while the program runs, so it is written in place and not merged.
func isStream(path string) bool { return strings.HasSuffix(path, ".arrows") }

// pattern is the processes' HIPTRACE_OUTPUT.
func (p *parts) pattern() string {
	if isStream(p.output) {
		absolute, _ := filepath.Abs(p.output)
		return absolute
	}
	return filepath.Join(strings.ReplaceAll(p.folder, "%", "%%"), "%h.%p.parquet")
}

func (p *parts) list() (traces []string) {
	entries, _ := os.ReadDir(p.folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			traces = append(traces, filepath.Join(p.folder, strings.TrimSuffix(entry.Name(), journalSuffix)))
		}
	}
	slices.Sort(traces)
	return slices.Compact(traces)
}

// finishStreams recovers the streams of the processes that died.
func (p *parts) finishStreams(say func(string)) (string, error) {
	for _, trace := range Running(p.output) {
		if result, err := collector.Recover(trace, ""); err != nil && !errors.Is(err, collector.ErrRunning) {
			say(err.Error())
		} else if err == nil && result.Path != trace {
			say("the events that did not reach " + trace + " have been recovered into " + result.Path)
		}
	}
	if status, err := os.Stat(p.output); err == nil && status.Mode().IsRegular() && status.ModTime().Before(p.started) {
		return "", nil
	} else if err != nil && !strings.Contains(p.output, "%") {
		return "", nil
	}
	return p.output, nil
}

// merge returns the merged trace's path, or "" if no process wrote one. A part is deleted only once
// its rows are in that trace.
func (p *parts) merge(ended endings, say func(string)) (string, error) {
	if isStream(p.output) {
		return p.finishStreams(say)
	}
	var files []*tracefile.File
	var merged []string
	// An earlier attempt may have been killed.
	whole := filepath.Join(p.folder, "merged")
	os.Remove(whole)
	for _, part := range p.list() {
		_, err := collector.Recover(part, "")
		if errors.Is(err, collector.ErrRunning) {
			say(part + " is still being written; the trace has its events so far")
			part, err = collector.View(part, p.folder)
		}
		var file *tracefile.File
		if err == nil || errors.Is(err, collector.ErrFinished) {
			file, err = tracefile.Open(part)
		}
		if err != nil {
			say("left out of the trace: " + err.Error())
			continue
		}
		defer file.Close()
		files, merged = append(files, file), append(merged, part)
	}
	if len(files) == 0 {
		return "", nil
	}
	metadata := tracefile.MergeMetadata(files)
	p.describeEndings(metadata.Processes, ended)
	err := tracefile.Merge(whole, files, metadata)
	var path string
	if err == nil {
		path, err = p.place(whole, metadata.Processes[0])
	}
	if err != nil {
		os.Remove(whole)
		return "", fmt.Errorf("%w; each process's trace is in %s, which every command reads", err, p.folder)
	}
	for _, part := range merged {
		os.Remove(part)
	}
	return path, nil
}

// describeEndings adds what only a parent knows, and marks the processes as one run.
func (p *parts) describeEndings(processes []schemas.Process, ended endings) {
	slices.SortStableFunc(processes, func(a, b schemas.Process) int { return int(a.StartNs - b.StartNs) })
	// After an exec, the last process with a pid is the one that ended.
	for i := range slices.Backward(processes) {
		process := &processes[i]
		process.Run = processes[0].Run
		status, known := ended[process.PID]
		if !known || process.Host != p.host {
			continue
		}
		delete(ended, process.PID)
		if code := status.ExitStatus(); status.Signaled() {
			process.Ending = schemas.Ending{State: schemas.EndKilled, Signal: unix.SignalName(status.Signal())}
		} else {
			process.Ending = schemas.Ending{State: schemas.EndExited, ExitCode: &code}
		}
	}
}

// place gives the merged trace its name, by the rules that the library follows: an earlier trace is
// renamed aside, and a name that the same run or a concurrent one has taken is left to it.
func (p *parts) place(whole string, first schemas.Process) (string, error) {
	rank := 0
	if first.Rank != nil {
		rank = *first.Rank
	}
	wanted := strings.NewReplacer("%%", "%", "%p", strconv.Itoa(first.PID), "%h", first.Host, "%r", strconv.Itoa(rank)).Replace(p.output)
	// Only a spool on this machine shows that an unfinished trace's process is dead.
	absolute, _ := filepath.Abs(wanted)
	isAbandoned := func(left collector.Spool) bool { return left.Output == absolute }
	if collector.Unfinished(wanted) && !p.isRecent(wanted+journalSuffix) && slices.ContainsFunc(collector.LeftSpools(), isAbandoned) {
		_, _ = collector.Recover(wanted, "")
		_ = os.Chtimes(wanted, time.Time{}, p.started)
	}
	// The journal's name is the lock on the trace's.
	if lock, err := os.OpenFile(wanted+journalSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil {
		lock.Close()
		defer os.Remove(lock.Name())
		status, err := os.Lstat(wanted)
		if err != nil {
			return wanted, os.Rename(whole, wanted)
		}
		if !p.isRecent(wanted) && runOf(wanted) != first.Run {
			if err := os.Rename(wanted, freeName(wanted, status.ModTime().UTC().Format("old-20060102-150405"))); err != nil {
				return "", err
			}
			return wanted, os.Rename(whole, wanted)
		}
	}
	sibling := freeName(wanted, fmt.Sprintf("%s.%d", first.Host, first.PID))
	return sibling, os.Rename(whole, sibling)
}

func (p *parts) isRecent(path string) bool {
	status, err := os.Stat(path)
	return err == nil && status.ModTime().After(p.started)
}

func runOf(path string) string {
	file, err := tracefile.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	if len(file.Metadata.Processes) == 0 {
		return ""
	}
	return file.Metadata.Processes[0].Run
}

func freeName(path, infix string) string {
	name := stem(path) + "." + infix + filepath.Ext(path)
	for attempt := 2; exists(name) || collector.Unfinished(name); attempt++ {
		name = fmt.Sprintf("%s.%s-%d%s", stem(path), infix, attempt, filepath.Ext(path))
	}
	return name
}
