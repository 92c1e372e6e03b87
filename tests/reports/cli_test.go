// Package reports tests summarize, report and diff as a user runs them.
package reports

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/hiptrace/hiptrace/analyze"
	"github.com/hiptrace/hiptrace/internal/testenv"
	"github.com/hiptrace/hiptrace/internal/tracefile"
	"github.com/hiptrace/hiptrace/schemas"
	"github.com/hiptrace/hiptrace/tests/harness"
	"github.com/hiptrace/hiptrace/tests/synthetic"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// writeTrace writes a synthetic trace, after edit has had its way with each event and its own descriptor.
func writeTrace(t *testing.T, seed uint64, edit func(*schemas.Event)) string {
	path := filepath.Join(t.TempDir(), "my trace.parquet")
	out := must(tracefile.Create(path))
	metadata := synthetic.Generate(synthetic.Options{Seed: seed, Rows: 6000, Ranks: 2, Kernels: 24, Awkward: true}, func(e *schemas.Event) {
		if e := *e; edit != nil {
			e.Descriptor = new(*e.Descriptor)
			edit(&e)
			out.Append(&e)
		} else {
			out.Append(&e)
		}
	})
	metadata.Processes[1].Dropped = 17
	if err := out.Finish(metadata); err != nil {
		t.Fatal(err)
	}
	return path
}

func hiptrace(t *testing.T, args ...string) *harness.Result {
	t.Helper()
	return harness.Hiptrace(t, args...).Run()
}

func parseCSV(text string) (rows []map[string]string) {
	records := must(csv.NewReader(strings.NewReader(text)).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

type summary struct {
	GPUBusyNs int64 `json:"gpu_busy_ns"`
	GPUSpanNs int64 `json:"gpu_span_ns"`
	Dropped   int64
	Findings  []analyze.Finding
	Kernels   []struct {
		Name    string
		Calls   int64
		TotalNs int64 `json:"total_ns"`
	}
}

func summarize(t *testing.T, args ...string) (s summary) {
	t.Helper()
	if err := json.Unmarshal([]byte(hiptrace(t, append([]string{"summarize", "--format", "json"}, args...)...).Stdout), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSummaryFitsOneScreen(t *testing.T) {
	path := writeTrace(t, 1, nil)
	for _, width := range []int{60, 80, 132} {
		text := harness.Hiptrace(t, "summarize", filepath.Base(path)).In(filepath.Dir(path)).With(fmt.Sprint("COLUMNS=", width)).Run().Stdout
		lines := strings.Split(text, "\n")
		for _, line := range lines {
			if runewidth.StringWidth(line) > width {
				t.Errorf("wider than %d: %s", width, line)
			}
		}
		for _, want := range []string{"python train.py", "HIP 6.3", "Synthetic GPU", "Wall time", "GPU busy", "17 records lost", "'my trace.parquet'"} {
			if !strings.Contains(text, want) {
				t.Errorf("no %q in\n%s", want, text)
			}
		}
		if width >= 80 && (len(lines) > 50 || !strings.Contains(text, "p99  grid/block")) {
			t.Errorf("%d lines at width %d:\n%s", len(lines), width, text)
		}
	}
	if s := summarize(t, path); s.Dropped != 17 || len(s.Kernels) != 25 {
		t.Errorf("JSON has %d lost and %d kernels", s.Dropped, len(s.Kernels))
	}
}

func TestEveryFormatHoldsTheSameTable(t *testing.T) {
	path, dir := writeTrace(t, 1, nil), t.TempDir()
	var checks []string
	for _, report := range analyze.Reports() {
		for _, extension := range []string{".txt", ".csv", ".json", ".parquet"} {
			run := harness.Hiptrace(t, "report", report.Name, "-o", report.Name+extension, path).In(dir).Run()
			if run.Stdout != "" || !strings.Contains(run.Stderr, "17 records lost") {
				t.Errorf("%s%s printed %q and %q", report.Name, extension, run.Stdout, run.Stderr)
			}
		}
		checks = append(checks, report.Name)
	}
	check := exec.Command(testenv.Python(t), append([]string{"-c", `
import csv, json, sys
import pyarrow.parquet as pq
for name in sys.argv[1:]:
    rows, typed, plain = json.load(open(name + ".json")), pq.read_table(name + ".parquet"), csv.DictReader(open(name + ".csv"))
    assert rows or name == "suspects", name
    assert typed.to_pylist() == rows and typed.column_names == plain.fieldnames, name
    for row, texts in zip(rows, plain, strict=True):
        for column, cell in row.items():
            text = texts[column]
            assert cell == (text.removeprefix("'") if isinstance(cell, str) else json.loads(text or "null")), (name, column, cell, text)
`}, checks...)...)
	check.Dir = dir
	if output, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestNamesStayText(t *testing.T) {
	path := writeTrace(t, 1, func(e *schemas.Event) {
		if e.Name != "" {
			e.Name = "=cmd|\"x\"\x1b]0;title\a\u009b2J\u202e\r\n" + e.Name
			e.ShortName, e.Range = e.Name, schemas.List("").Append("@SUM(1)\x1b[2J")
		}
	})
	for _, args := range [][]string{
		{"summarize"}, {"diff", writeTrace(t, 1, nil)}, {"report", "kernels", "--by", "range"}, {"report", "events"}, {"report", "compiles"},
		{"report", "events", "--format", "csv"}, {"report", "kernels", "--by", "range", "--format", "csv"}, {"report", "kernels", "--format", "kernel_stats"},
		{"report", "kernels", "--format", "json"}, {"summarize", "--format", "json"},
	} {
		text := hiptrace(t, append(args, path)...).Stdout
		if !strings.Contains(text, "=cmd") || strings.ContainsAny(text, "\x1b\a\r\u009b\u202e") {
			t.Errorf("%q prints %.300q", args, text)
		}
		if slices.Contains(args, "csv") || slices.Contains(args, "kernel_stats") {
			for _, row := range parseCSV(text) {
				for _, cell := range row {
					if strings.IndexAny(cell, "=@") == 0 {
						t.Fatalf("%q has the formula %q", args, cell)
					}
				}
			}
		}
	}
	if name := summarize(t, path).Kernels[0].Name; !strings.HasPrefix(name, "=cmd|\"x\"\x1b]0;title\a\u009b2J\u202e\r\n") {
		t.Errorf("JSON changed a name to %q", name)
	}
}

func TestCutNamesStillDiffer(t *testing.T) {
	path := writeTrace(t, 1, func(e *schemas.Event) {
		e.ShortName = strings.Repeat("a", 90) + e.Name + strings.Repeat("z", 90)
	})
	seen := map[string]bool{}
	for line := range strings.Lines(harness.Hiptrace(t, "report", "kernels", path).With("COLUMNS=100").Run().Stdout) {
		seen[strings.Fields(line)[0]] = true
	}
	if len(seen) != 1+25 {
		t.Errorf("%d distinct names for 25 kernels", len(seen)-1)
	}
}

func TestTopAndSort(t *testing.T) {
	path := writeTrace(t, 1, nil)
	for _, c := range []struct{ report, sort, column string }{
		{"kernels", "p99", "p99_ns"}, {"api", "calls:asc", "calls"}, {"events", "gpu_duration", "gpu_duration_ns"}, {"events", "at", "at_ns"},
	} {
		figures := func(args ...string) (values []int64) {
			for _, row := range parseCSV(hiptrace(t, append([]string{"report", c.report, "--format", "csv", path}, args...)...).Stdout) {
				if row[c.column] != "" {
					values = append(values, must(json.Number(row[c.column]).Int64()))
				}
			}
			return values
		}
		want := slices.Sorted(slices.Values(figures()))
		if c.sort != "at" && c.sort != "calls:asc" {
			slices.Reverse(want)
		}
		if got := figures("--sort", c.sort, "--top", "4"); !slices.Equal(got, want[:4]) {
			t.Errorf("%v: got %v, want %v", c, got, want[:4])
		}
	}
}

func TestEveryHeadingSorts(t *testing.T) {
	path := writeTrace(t, 1, nil)
	for _, report := range []string{"kernels", "copies", "devices", "resources"} {
		headings, _, _ := strings.Cut(hiptrace(t, "report", report, path).Stdout, "\n")
		for _, heading := range strings.Fields(headings) {
			hiptrace(t, "report", report, "--sort", heading, path)
		}
	}
	hiptrace(t, "summarize", "--sort", "kernel", path)
}

func TestAnOutputNamedGzIsGzipped(t *testing.T) {
	path, out := writeTrace(t, 1, nil), filepath.Join(t.TempDir(), "kernels.csv.gz")
	hiptrace(t, "report", "kernels", "-o", out, path)
	unzipped := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(out)))))))
	if want := hiptrace(t, "report", "kernels", "--format", "csv", path).Stdout; string(unzipped) != want {
		t.Errorf("it holds %.200q", unzipped)
	}
}

func TestKernelStatsLayout(t *testing.T) {
	text := hiptrace(t, "report", "kernels", "--format", "kernel_stats", writeTrace(t, 1, nil)).Stdout
	layout := regexp.MustCompile(`^"Name","Calls","TotalDurationNs","AverageNs","Percentage","MinNs","MaxNs","StdDev"\n` +
		`("[^"]+",\d+,\d+,\d+\.\d{6},([1-9]\d*\.\d\d|0\.\d{4}),\d+,\d+,\d+\.\d{6}\n){25}$`)
	if !layout.MatchString(text) {
		t.Error(text)
	}
}

func TestDiffGate(t *testing.T) {
	before := writeTrace(t, 1, nil)
	after := writeTrace(t, 1, func(e *schemas.Event) {
		if strings.Contains(e.Name, "gemm_0<float") {
			e.GPUDurationNs.Value *= 2
			e.VGPRs.Value = 200
		}
	})
	if text := hiptrace(t, "diff", "--fail-above", "5%", before, before).Stdout; !strings.Contains(text, "No change in 25 kernels") {
		t.Error(text)
	}
	run := harness.Hiptrace(t, "diff", "--fail-above", "5%", before, after).Try().Expect(1)
	if !regexp.MustCompile(`(?s)gemm_0 \[float\] +slower.*vgprs \d+ -> 200`).MatchString(run.Stdout) || !strings.Contains(run.Stderr, "100.0% slower per call") {
		t.Error(run.Stdout, run.Stderr)
	}
	hiptrace(t, "diff", before, after)
	hiptrace(t, "diff", "--fail-above", "5%", after, before)
	// A gate that measured nothing must not pass.
	harness.Hiptrace(t, "diff", "--fail-above", "5%", "--kernel", "misspelt", before, after).Try().Expect(1)
}

func TestMistakesAreExplained(t *testing.T) {
	path := writeTrace(t, 1, nil)
	other := writeTrace(t, 2, nil)
	whole, cut := must(os.ReadFile(path)), filepath.Join(t.TempDir(), "cut.parquet")
	if err := os.WriteFile(cut, whole[:len(whole)/2], 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"summarize", 2, "name a trace"},
		{"report TRACE", 2, "choose from kernels"},
		{"report kernels --sort speed TRACE", 2, "total_ns"},
		{"report idle --sort speed TRACE", 2, "idle_ns"},
		{"report kernels --by colour TRACE", 2, "shape, device"},
		{"report api --format kernel_stats TRACE", 2, "kernels report"},
		{"report api --format xml TRACE", 2, "csv"},
		{"report api --top -1 TRACE", 2, "number of rows"},
		{"report api --kernel ( TRACE", 2, "--kernel"},
		{"report api --from soon TRACE", 2, "500ms"},
		{"report api --from 3 --to 1.5 TRACE", 2, "1.5s is not after --from 3s"},
		{"summarize -o x.csv TRACE", 2, "text, json, html"},
		{"report api -o x.html.gz TRACE", 2, "csv"},
		{"report api -o OTHER TRACE", 2, "is a trace"},
		{"record -o x.json -- true", 2, "convert"},
		{"record -o - -- true", 2, "FIFO"},
		{"record --gpu-timing false -- true", 2, "--gpu-timing=false"},
		{"report api --from 3s --to 1s TRACE", 2, "not after"},
		{"report api -o TRACE TRACE", 2, "being read"},
		{"diff TRACE", 2, "two traces"},
		{"diff --fail-above lots TRACE TRACE", 2, "percentage"},
		{"report api -o nowhere/api.csv TRACE", 1, "nowhere/api.csv"},
		{"summarize absent.parquet", 1, "absent.parquet"},
		{"summarize CUT", 1, "cut.parquet"},
		{"report kernels --device 5 TRACE", 0, "filters leave nothing"},
	} {
		args := strings.Fields(c.args)
		for i, arg := range args {
			args[i] = strings.NewReplacer("TRACE", path, "CUT", cut, "OTHER", other).Replace(arg)
		}
		if run := harness.Hiptrace(t, args...).Try(); run.Status != c.status || !strings.Contains(run.Stderr, c.says) || run.Stdout != "" {
			t.Errorf("%s: status %d, stdout %q, stderr %q", c.args, run.Status, run.Stdout, run.Stderr)
		}
	}
}
