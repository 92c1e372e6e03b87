package tests

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/hiptrace/hiptrace/internal/testenv"
	"github.com/hiptrace/hiptrace/schemas"
	"github.com/hiptrace/hiptrace/tests/harness"
)

func TestReadersAgreeWithTheDevice(t *testing.T) {
	t.Parallel()
	harness.EachRuntime(t, func(t *testing.T, hip harness.Runtime) {
		run := program(t, hip, "launches", "threads").With("SIMGPU_COUNT=2", "SIMGPU_KERNEL_NS=250").Traced().Run()
		var calls, total, summarized int64
		for _, dispatch := range run.Dispatches() {
			calls, total = calls+1, total+dispatch.EndNs-dispatch.StartNs
		}
		want := fmt.Sprintf("%d,%d\n", calls, total)
		s := summarize(t, run.Dir, "trace.parquet")
		for _, kernel := range s.Kernels {
			summarized += kernel.TotalNs
		}
		expect(t, "summarize", fmt.Sprintf("%d,%d\n", s.calls(), summarized), want)
		expect(t, "DuckDB", harness.NewCommand(t, testenv.DuckDB(t), "-csv", "-noheader", "-c",
			"select count(*), sum(gpu_duration_ns) from 'trace.parquet' where kind = 'kernel'").In(run.Dir).Run().Stdout, want)
		expect(t, "pandas", harness.NewCommand(t, testenv.Python(t), "-c", `import pandas
k = pandas.read_parquet("trace.parquet").query("kind == 'kernel'")
print(len(k), int(k.gpu_duration_ns.sum()), sep=",")`).In(run.Dir).Run().Stdout, want)
	})
}

func TestOneLineAndOneFileAtExit(t *testing.T) {
	t.Parallel()
	harness.EachRuntime(t, func(t *testing.T, hip harness.Runtime) {
		before := time.Now().UnixNano()
		command := oneLaunch(t, hip).Traced()
		run := command.Run()
		trace := run.Trace()
		expectText(t, "stderr", counted(t, "lines on stderr", lines(run.Stderr), 1)[0],
			"trace.parquet", fmt.Sprint(len(trace.Rows), " events"), "hiptrace summarize")
		expect(t, "files", files(t, run.Dir), []string{"trace.parquet"})
		expect(t, "spools", files(t, run.SpoolDir), nil)
		process := trace.Process()
		expect(t, "command", process.Command, command.Args)
		expect(t, "pid", process.PID, run.PID)
		times := slices.Concat([]int64{before, process.StartNs}, each(trace.Rows, func(r *harness.Row) int64 { return r.StartNs }),
			[]int64{process.EndNs, time.Now().UnixNano()})
		expect(t, fmt.Sprint("Unix times in order: ", times), slices.IsSorted(times), true)
		expect(t, "stderr when quiet", oneLaunch(t, hip).With("HIPTRACE_QUIET=1").Traced().Run().Stderr, "")
	})
}

func TestAProcessThatNeverCallsHIPIsUntouched(t *testing.T) {
	t.Parallel()
	harness.EachRuntime(t, func(t *testing.T, hip harness.Runtime) {
		run := unchangedByTracing(t, func() *harness.Command { return hip.Command(t, "idle") }).Expect(0)
		expectText(t, "stdout", run.Stdout, "Threads 1\n")
		expect(t, "stderr", run.Stderr, "")
		expect(t, "files", append(files(t, run.Dir), files(t, run.SpoolDir)...), nil)
	})
}

func TestUnwritableOutputWarnsOnce(t *testing.T) {
	t.Parallel()
	hip := harness.AnyRuntime(t)
	command := oneLaunch(t, hip).With("HIPTRACE_OUTPUT=file/trace.parquet").Traced()
	must(t, os.WriteFile(filepath.Join(command.Dir, "file"), nil, 0o600))
	run := command.Run()
	expectText(t, "the warning", counted(t, "messages", run.Messages(), 1)[0], "file/trace.parquet")
	counted(t, "dispatches", run.Dispatches(), 1)
}

func TestAnEarlierTraceIsKept(t *testing.T) {
	t.Parallel()
	hip, dir := harness.AnyRuntime(t), t.TempDir()
	var run *harness.Result
	for range 3 {
		run = oneLaunch(t, hip).In(dir).Traced().Run()
		expect(t, "the newest trace's pid", run.Trace().Process().PID, run.PID)
	}
	counted(t, "earlier kernels", readAll(t, run, "trace.old-*.parquet", 2).Kernels(), 2)

	t.Run("and so is a file that is no trace", func(t *testing.T) {
		command := oneLaunch(t, hip).With("HIPTRACE_OUTPUT=my notes.parquet").Traced()
		must(t, os.WriteFile(filepath.Join(command.Dir, "my notes.parquet"), []byte("precious"), 0o600))
		run := command.Run()
		expect(t, "it survives", slices.ContainsFunc(counted(t, "files", files(t, run.Dir), 2), func(name string) bool {
			text, _ := os.ReadFile(run.Path(name))
			return string(text) == "precious"
		}), true)
	})
}

func TestSecretsAndPermissions(t *testing.T) {
	t.Parallel()
	hip := harness.AnyRuntime(t)
	const secret = "not-for-any-output"
	command := inShell(program(t, hip, "deaths", "die", "abort"), `umask 077; exec "$@"`).
		With("HF_TOKEN="+secret, "HIP_API_TOKEN="+secret, "SLURM_JWT="+secret, "HIP_VISIBLE_DEVICES=0").Traced()
	run := command.Try().Expect(harness.Killed(syscall.SIGABRT))
	inspect := func(folder string) (count int) {
		for _, name := range files(t, folder) {
			must(t, filepath.Walk(filepath.Join(folder, name), func(path string, info fs.FileInfo, err error) error {
				must(t, err)
				expect(t, path+": access for others", info.Mode().Perm()&0o077, 0)
				text, _ := os.ReadFile(path)
				expect(t, path+" holds the secret", bytes.Contains(text, []byte(secret)), false)
				count++
				return nil
			}))
		}
		return count
	}
	expect(t, "there is a spool and an output", inspect(run.SpoolDir) > 0 && inspect(run.Dir) > 0, true)
	inShell(run.Hiptrace("recover", "trace.parquet"), `umask 077; exec "$@"`).Run()
	inspect(run.Dir)
	expect(t, "an allowed variable", run.Trace().Process().Environment["HIP_VISIBLE_DEVICES"], "0")
}

func TestArrowStreamIsReadWhileTheProgramRuns(t *testing.T) {
	t.Parallel()
	hip := harness.AnyRuntime(t)
	command := program(t, hip, "deaths", "halves", "50").With("HIPTRACE_OUTPUT=live.arrows").Traced()
	// The program goes on only once the reader has seen its first half.
	reader := harness.NewCommand(t, testenv.Python(t), "-c", `import pyarrow
kernels = 0
for batch in pyarrow.ipc.open_stream(open("live.arrows", "rb")):
    kernels += batch["kind"].to_pylist().count("kernel")
    if kernels == 50:
        open("halfway", "w")
print(kernels)`).In(command.Dir)
	must(t, syscall.Mkfifo(filepath.Join(command.Dir, "live.arrows"), 0o600))
	reading := reader.Start()
	command.Run()
	expect(t, "kernels read", reading.Wait().Expect(0).Stdout, "100\n")
}

func TestArrowFileConvertsToParquet(t *testing.T) {
	t.Parallel()
	run := harness.AnyRuntime(t).Command(t, "launch").With("HIPTRACE_OUTPUT=run.arrows").Traced().Run()
	run.Hiptrace("convert", "run.arrows", "-o", "trace.parquet").Run()
	expect(t, "ending", run.Trace().Process().Ending.State, schemas.EndExited)
	matchDevice(run)
}
