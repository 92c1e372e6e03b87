package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hiptrace/hiptrace/tests/harness"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// A copy made during a run and again after it has a journal that no longer applies.
func TestAStaleJournalNeverHarmsAFinishedTrace(t *testing.T) {
	t.Parallel()
	hip := harness.AnyRuntime(t)
	t.Run("of the same run", func(t *testing.T) {
		run := program(t, hip, "deaths", "die", "_exit").Traced().Try()
		journal := read(t, run.Path("trace.parquet.journal"))
		run.Hiptrace("recover", "trace.parquet").Run()
		must(t, os.WriteFile(run.Path("trace.parquet.journal"), journal, 0o644))
		expect(t, "kernels summarized", summarize(t, run.Dir, "trace.parquet").calls(), 100)
		run.Hiptrace("recover", "trace.parquet").Run()
		counted(t, "kernels", run.Trace().Kernels(), 100)
		expect(t, "files", files(t, run.Dir), []string{"trace.parquet"})
	})
	t.Run("of another run", func(t *testing.T) {
		good := read(t, oneLaunch(t, hip).Traced().Run().Path("trace.parquet"))
		dead := program(t, hip, "deaths", "die", "_exit").Traced().Try()
		must(t, os.WriteFile(dead.Path("trace.parquet"), good, 0o644))
		dead.Hiptrace("recover", "trace.parquet").Run()
		expect(t, "the finished trace", read(t, dead.Path("trace.parquet")), good)
		expect(t, "kernels of the dead one", summarize(t, dead.Dir, "trace.recovered.parquet").calls(), 100)
	})
}

func TestRecoveryWhenNoCheckpointCouldBeSaved(t *testing.T) {
	t.Parallel()
	spools := t.TempDir()
	command := program(t, harness.AnyRuntime(t), "deaths", "die", "wait").Traced()
	running := command.With("HIPTRACE_OUTPUT=trace.arrows", "HIPTRACE_SPOOL_DIR="+spools).Start()
	// Loading the runtime takes long enough for this to come before the first checkpoint.
	eventually(t, "a spool", func() bool { return len(files(t, spools)) > 0 })
	for number := 1; number < 4; number++ {
		_ = os.MkdirAll(filepath.Join(spools, files(t, spools)[0], fmt.Sprint("checkpoint-", number), "blocked"), 0o700)
	}
	running.Await("launched")
	eventually(t, "rows in the file", func() bool { return fileSize(filepath.Join(command.Dir, "trace.arrows")) > 0 })
	running.Signal(syscall.SIGKILL)
	run := running.Wait()
	run.Hiptrace("recover", "trace.arrows").Run()
	expect(t, "kernels", summarize(t, run.Dir, "trace.arrows").calls(), 100)
}

// terminal returns the two ends of a new pseudo-terminal.
func terminal(t *testing.T) (keyboard *os.File, device string) {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	t.Cleanup(func() { keyboard.Close() })
	must(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPTN)
	must(t, err)
	return keyboard, "/dev/pts/" + strconv.Itoa(int(number))
}

func TestOnATerminalEachInterruptArrivesOnce(t *testing.T) {
	t.Parallel()
	keyboard, device := terminal(t)
	input, err := os.OpenFile(device, os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	defer input.Close()
	folder := t.TempDir()
	log := filepath.Join(folder, "log")
	const script = `trap 'echo interrupt >> log' INT; trap 'exit 3' TERM; : > log; while :; do sleep 0.05; done`
	recorder, err := os.StartProcess(harness.CLI(t), []string{"hiptrace", "record", "--", "sh", "-c", script}, &os.ProcAttr{
		Dir: folder, Files: []*os.File{input, input, input}, Env: append(os.Environ(), "HIPTRACE_LIBRARY="+harness.Library(t)),
		Sys: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
	must(t, err)
	defer func() { _ = recorder.Signal(syscall.SIGTERM) }()
	interrupts := func(count int) func() bool {
		return func() bool { data, err := os.ReadFile(log); return err == nil && len(data) >= count*len("interrupt\n") }
	}
	eventually(t, "the command", interrupts(0))
	must(t, recorder.Signal(syscall.SIGINT))
	eventually(t, "the signal from a script", interrupts(1))
	_, err = keyboard.WriteString("\x03")
	must(t, err)
	eventually(t, "Ctrl-C", interrupts(2))
	must(t, recorder.Signal(syscall.SIGTERM))
	state, err := recorder.Wait()
	must(t, err)
	expect(t, "status", state.ExitCode(), 3)
	expect(t, "interrupts", lines(string(read(t, log))), []string{"interrupt", "interrupt"})
}
