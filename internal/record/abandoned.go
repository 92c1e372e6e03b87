package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/hiptrace/hiptrace/collector"
	"github.com/hiptrace/hiptrace/internal/tracefile"
)

// FinishParts does what a record that was killed left undone. The path is empty if there was nothing to merge.
func FinishParts(folder string, say func(string)) (result collector.Recovered, err error) {
	p := &parts{output: tracefile.OutputOfParts(folder)}
	if err := p.claim(folder); err != nil {
		return result, fmt.Errorf("%s: %w", folder, tracefile.Cause(err))
	}
	defer p.close()
	if isStream(p.output) {
		return result, nil
	}
	for _, part := range p.list() {
		recovered, err := collector.Recover(part, "")
		// Merging now would put one process into two files.
		if errors.Is(err, collector.ErrRunning) {
			return result, err
		}
		for _, note := range recovered.Notes {
			say(note)
		}
	}
	if result.Path, err = p.merge(nil, say); err != nil {
		return result, err
	}
	p.removeStagedFiles()
	if result.Path == "" {
		return result, nil
	}
	// Its age decides which of several runs gets the name.
	_ = os.Chtimes(result.Path, time.Time{}, p.started)
	file, err := tracefile.Open(result.Path)
	if err != nil {
		return result, err
	}
	defer file.Close()
	result.Rows = file.Rows()
	for _, process := range file.Metadata.Processes {
		result.Dropped += process.Dropped
	}
	return result, nil
}

// removeStagedFiles clears up after a merge that was killed.
func (p *parts) removeStagedFiles() {
	entries, _ := os.ReadDir(p.folder)
	for _, entry := range entries {
		if staged, _ := filepath.Match(tracefile.StagedName, entry.Name()); staged {
			os.Remove(filepath.Join(p.folder, entry.Name()))
		}
	}
}
