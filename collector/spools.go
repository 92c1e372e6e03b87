package collector

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hiptrace/hiptrace/collector/internal/join"
	"github.com/hiptrace/hiptrace/internal/spool"
	"github.com/hiptrace/hiptrace/schemas"
)

const spoolPrefix = "hiptrace-"

// Spool is a spool on this machine.
type Spool struct {
	Folder string
	// Output is the trace that it belongs to, if it can be read.
	Output string
	PID    int
	Bytes  int64
	// Running is set while its process is alive.
	Running bool
}

// Spools lists the spools of this user's running and dead processes.
func Spools() []Spool {
	var spools []Spool
	parents := []string{os.Getenv("HIPTRACE_SPOOL_DIR"), "/dev/shm", os.Getenv("TMPDIR"), "/tmp"}
	for _, parent := range parents {
		entries, _ := os.ReadDir(parent)
		for _, item := range entries {
			folder, _ := filepath.Abs(filepath.Join(parent, item.Name()))
			if IsSpool(folder) && !slices.ContainsFunc(spools, func(s Spool) bool { return s.Folder == folder }) {
				spools = append(spools, describeSpool(folder))
			}
		}
	}
	return spools
}

// LeftSpools lists the spools whose process is gone.
func LeftSpools() []Spool {
	return slices.DeleteFunc(Spools(), func(s Spool) bool { return s.Running })
}

// IsSpool reports whether a folder holds a spool.
func IsSpool(folder string) bool {
	if !strings.HasPrefix(filepath.Base(folder), spoolPrefix) {
		return false
	}
	status, err := os.Lstat(filepath.Join(folder, spool.File))
	return err == nil && status.Mode().IsRegular()
}

// latestCheckpoint returns 0 if there is none. Of two, the newer was never journaled.
func latestCheckpoint(folder string) (number int) {
	entries, _ := os.ReadDir(folder)
	for _, item := range entries {
		var found int
		if _, err := fmt.Sscanf(item.Name(), checkpointPrefix+"%d", &found); err == nil && (number == 0 || found < number) {
			number = found
		}
	}
	return number
}

func describeSpool(folder string) Spool {
	found := Spool{Folder: folder, Running: spool.InUse(folder)}
	entries, _ := os.ReadDir(folder)
	for _, item := range entries {
		if status, err := item.Info(); err == nil {
			found.Bytes += status.Size()
		}
	}
	s, err := spool.Map(folder, false)
	if err != nil {
		return found
	}
	defer s.Close()
	joiner := join.New(s, folder, func(*schemas.Event) {})
	if loadCheckpoint(joiner, folder, latestCheckpoint(folder)) == nil {
		joiner.Poll(false)
		found.Output, found.PID = joiner.Property("output"), joiner.Process().PID
	}
	return found
}

func loadCheckpoint(joiner *join.Joiner, folder string, number int) error {
	if number == 0 {
		return nil
	}
	file, err := os.Open(checkpointPath(folder, number))
	if err != nil {
		return err
	}
	defer file.Close()
	return joiner.Load(file)
}

// removeSpool deletes only what a spool holds: the folder's name comes from a file that anyone may have written.
func removeSpool(folder string) {
	if !IsSpool(folder) {
		return
	}
	entries, _ := os.ReadDir(folder)
	for _, item := range entries {
		if name := item.Name(); strings.HasPrefix(name, checkpointPrefix) || strings.HasPrefix(name, spool.BlobPrefix) {
			os.Remove(filepath.Join(folder, name))
		}
	}
	os.Remove(filepath.Join(folder, spool.File))
	os.Remove(folder)
}

// SetPaused pauses or resumes the recording of the running process that writes this trace.
func SetPaused(trace string, paused bool) error {
	j, err := loadJournal(trace)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no running process is writing it", trace)
	}
	if err != nil {
		return err
	}
	if !spool.InUse(j.spool) {
		return fmt.Errorf("%s: its process is not running on this machine; it was started on %s", trace, j.host)
	}
	s, err := spool.Map(j.spool, true)
	if err != nil {
		return err
	}
	s.SetPaused(paused)
	return s.Close()
}
