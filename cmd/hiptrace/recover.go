package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hiptrace/hiptrace/collector"
	"github.com/hiptrace/hiptrace/internal/record"
	"github.com/hiptrace/hiptrace/internal/tracefile"
	"github.com/hiptrace/hiptrace/internal/units"
)

func init() { commands = append(commands, recoverCommand) }

func recoverCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "recover TRACE...",
		Short: "Finish the trace of a process that died",
		Long: `Finish the trace of a process that died, so that DuckDB and pandas can read it, and free its spool.
hiptrace's own commands read an unfinished trace as it is.

Run it on the machine where the process ran: the last seconds are in a spool there. It is safe to
repeat and to interrupt, and it leaves the trace of a running process alone. A TRACE may also be a
folder of traces, or a spool that hiptrace doctor lists. If record itself was killed, this also
merges its processes' traces.`,
		Example: `  hiptrace recover trace.parquet
  hiptrace recover traces/
  hiptrace recover /dev/shm/hiptrace-4242-a1b2c3 -o rescued.parquet`,
		Args: needTraces,
	}
	output := command.Flags().StringP("output", "o", "", "write the finished trace to `FILE` instead of in place")
	command.RunE = func(_ *cobra.Command, args []string) error {
		var sources []string
		for _, arg := range args {
			sources = append(sources, unfinishedIn(arg)...)
		}
		if *output != "" && (len(sources) > 1 || slices.ContainsFunc(sources, tracefile.IsParts)) {
			return usagef("-o takes one trace; recover them in place, then merge them with hiptrace convert")
		}
		var failures []error
		for _, source := range sources {
			failures = append(failures, recoverOne(source, *output))
		}
		return errors.Join(failures...)
	}
	return command
}

// unfinishedIn lists what an argument stands for: traces, spools, and folders that record did not merge.
func unfinishedIn(arg string) []string {
	if tracefile.IsParts(arg) || collector.IsSpool(arg) {
		return []string{arg}
	}
	found := tracefile.Parts(arg)
	if status, err := os.Stat(arg); err != nil || !status.IsDir() {
		if len(found) == 0 || collector.Unfinished(arg) {
			found = append(found, arg)
		}
		return found
	}
	inParts := func(trace string) bool { return tracefile.IsParts(filepath.Dir(trace)) }
	if found = append(found, slices.DeleteFunc(record.Running(arg), inParts)...); len(found) == 0 {
		say(arg + " holds no unfinished trace")
	}
	return found
}

func recoverOne(source, destination string) (err error) {
	var result collector.Recovered
	if tracefile.IsParts(source) {
		result, err = record.FinishParts(source, say)
	} else {
		result, err = collector.Recover(source, destination)
	}
	switch {
	case errors.Is(err, collector.ErrRunning):
		say(err.Error() + ", so it was left alone; hiptrace summarize reads it as it is")
	case errors.Is(err, collector.ErrFinished) && isPipe(result.Path):
		say(result.Path + " is a pipe, and nothing of it is left to recover")
	case errors.Is(err, collector.ErrFinished):
		// Without a journal, only reading it tells a finished trace from a damaged one.
		_, set, openErr := new(output).open([]string{result.Path})
		if openErr != nil {
			return openErr
		}
		set.Close()
		say(err.Error())
	case err != nil:
		return err
	case result.Path == "":
		say("there was nothing to merge in " + source)
	default:
		printNotes(result.Notes)
		say(fmt.Sprintf("finished %s (events: %s, lost: %s); next: hiptrace summarize %s",
			result.Path, units.Count(result.Rows), units.Count(result.Dropped), units.Command(result.Path)))
	}
	return nil
}

func isPipe(path string) bool {
	status, err := os.Stat(path)
	return err == nil && status.Mode()&os.ModeNamedPipe != 0
}
