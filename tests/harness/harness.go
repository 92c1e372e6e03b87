// Package harness runs programs on AMD's HIP runtimes over the simulated GPU, traced or not, and
// reads what the device received and what the trace says.
//
//	harness.EachRuntime(t, func(t *testing.T, hip harness.Runtime) {
//		run := hip.Command(t, "launch").With("SIMGPU_COUNT=2").Traced().Run()
//		run.Trace().MatchDevice(run.Dispatches())
//	})
//
// With HIPTRACE_TEST_HARDWARE=1 the one runtime is the machine's own, on its GPU, and a test skips at
// the point where it first needs the simulator.
package harness

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hiptrace/hiptrace/internal/testenv"
	"github.com/hiptrace/hiptrace/tests/harness/build"
)

// Runtime is an installed HIP runtime.
type Runtime struct {
	// Name is hip5, hip6 or hardware.
	Name string
	// Library is the path of libamdhip64.so.
	Library string
}

// Old reports whether this is HIP 5, which lacks many entry points and the newer activity records.
func (r Runtime) Old() bool { return r.Name == "hip5" }

// OnHardware reports whether tests run on the machine's GPU.
func OnHardware() bool { return os.Getenv("HIPTRACE_TEST_HARDWARE") != "" }

// NeedSimulator skips the rest of a test on hardware.
func NeedSimulator(t testing.TB) {
	t.Helper()
	if OnHardware() {
		t.Skip("the rest of this test needs the simulated GPU")
	}
}

// HIP5 returns the distribution's runtime: 5.2.3 on Debian 12.
func HIP5(t testing.TB) Runtime {
	t.Helper()
	NeedSimulator(t)
	return systemRuntime(t, "hip5", "/usr/lib/x86_64-linux-gnu")
}

// HIP6 returns conda-forge's 6.3.3, or on hardware the machine's runtime.
func HIP6(t testing.TB) Runtime {
	t.Helper()
	if OnHardware() {
		return systemRuntime(t, "hardware", os.Getenv("ROCM_PATH")+"/lib", "/opt/rocm/lib", "/usr/lib/x86_64-linux-gnu")
	}
	return Runtime{Name: "hip6", Library: testenv.InPrefix(t, "rocm6", "lib/libamdhip64.so")}
}

// AnyRuntime returns the newest runtime installed, for a test of something that does not depend on it.
func AnyRuntime(t testing.TB) Runtime {
	t.Helper()
	if _, err := os.Stat(testenv.Prefix("rocm6")); err != nil && !OnHardware() {
		return HIP5(t)
	}
	return HIP6(t)
}

func systemRuntime(t testing.TB, name string, folders ...string) Runtime {
	t.Helper()
	for _, folder := range folders {
		library := filepath.Join(folder, "libamdhip64.so")
		if _, err := os.Stat(library); err == nil {
			return Runtime{Name: name, Library: library}
		}
	}
	testenv.Missing(t, "libamdhip64.so is not in %s: run scripts/setup.sh test", strings.Join(folders, " or "))
	return Runtime{}
}

// EachRuntime runs a subtest on each runtime.
func EachRuntime(t *testing.T, test func(t *testing.T, hip Runtime)) {
	t.Helper()
	if OnHardware() {
		t.Run("hardware", func(t *testing.T) { test(t, HIP6(t)) })
		return
	}
	t.Run("hip5", func(t *testing.T) { test(t, HIP5(t)) })
	t.Run("hip6", func(t *testing.T) { test(t, HIP6(t)) })
}

// Program builds NAME, NAME.so or NAME.co from tests/programs for this runtime, and returns its path.
func (r Runtime) Program(t testing.TB, name string) string {
	t.Helper()
	testenv.Tool(t, "hipcc")
	return Built(t, filepath.Join("tests", r.Name, name))
}

// Source returns the path of a file in tests/programs.
func Source(name string) string { return filepath.Join(testenv.Root(), "tests", "programs", name) }

// Library returns the path of libhiptrace.so.
func Library(t testing.TB) string {
	t.Helper()
	return Built(t, build.Library)
}

// CLI returns the path of the hiptrace program. Its record and doctor commands also need Library.
func CLI(t testing.TB) string {
	t.Helper()
	return Built(t, build.CLI)
}

// SimGPU returns the path of the simulated libhsa-runtime64.so.1.
func SimGPU(t testing.TB) string {
	t.Helper()
	NeedSimulator(t)
	testenv.Tool(t, "hipcc")
	return Built(t, build.SimGPU)
}

// Built makes a target of tests/Makefile, named relative to the build folder, and returns its path.
func Built(t testing.TB, target string) string {
	t.Helper()
	if _, err := exec.LookPath("make"); err != nil {
		testenv.Missing(t, "make is not on PATH: run scripts/setup.sh test")
	}
	dependOnSources()
	path, err := build.Make(target)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Go reuses a test's result until a folder that the test listed changes; it cannot see what make reads.
var dependOnSources = sync.OnceFunc(func() {
	_ = filepath.WalkDir(testenv.Root(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "build" || entry.Name() == ".git") {
			return filepath.SkipDir
		}
		return err
	})
})
