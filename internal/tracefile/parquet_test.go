package tracefile

import (
	"path/filepath"
	"reflect"
	"testing"

	"github.com/hiptrace/hiptrace/internal/tracewriter"
)

func TestParquetRoundTrip(t *testing.T) {
	shapes := [][2]int{{0, 1}, {1, 1}, {7, 3}, {129, 2}, {1000, 40}, {3000, 900}, {40000, 20}}
	for seed := range 21 {
		shape := shapes[seed%len(shapes)]
		want := randomEvents(uint64(seed), shape[0], shape[1])
		path := filepath.Join(t.TempDir(), "trace.parquet")
		out, err := Create(path)
		must(t, err)
		if seed%2 == 1 {
			out.writer.(*tracewriter.Parquet).Compact()
		}
		for i := range want {
			if out.Append(&want[i]); i == 500 {
				out.Flush()
			}
		}
		must(t, out.Finish(footerFor("run")))
		f, got := readAll(t, path)
		sameEvents(t, got, want)
		if !f.Native || !reflect.DeepEqual(f.Metadata, footerFor("run")) {
			t.Fatalf("native %v, footer %+v", f.Native, f.Metadata)
		}
	}
}
