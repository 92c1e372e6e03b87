package analyze

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"github.com/hiptrace/hiptrace/schemas"
)

func TestFiltersInventNoPeakAndNoLeak(t *testing.T) {
	s := newSketch()
	s.next.Memory = schemas.MemoryDevice
	hold := func(address, bytes, from, until int64, inRange schemas.List) {
		made := s.call(schemas.KindAlloc, "hipMalloc", from*ms, 0)
		made.Address, made.Bytes, made.Range = schemas.Some(address), schemas.Some(bytes), inRange
		if until > 0 {
			s.call(schemas.KindFree, "hipFree", until*ms, 0).Address = schemas.Some(address)
		}
	}
	hold(1, 9000, 1, 2, "")
	hold(2, 500, 3, 90, "")
	hold(3, 40, 20, 80, "step\x00")
	hold(4, 3, 25, 0, "")
	hold(1, 7000, 60, 0, "")
	const milli = time.Millisecond
	for _, c := range []struct {
		filter Filter
		want   string // the peak, when, how many were live then, the bytes never freed, and the allocations
	}{
		{Filter{}, "9000 1 1 7003 5"},
		{Filter{From: 10 * milli, To: 30 * milli}, "543 25 3 3 2"},
		{Filter{From: 30 * milli, To: 40 * milli}, "543 30 3 3 0"},
		{Filter{From: 95 * milli}, "7003 95 2 7003 0"},
		{Filter{Range: regexp.MustCompile("step")}, "40 20 1 0 1"},
	} {
		trace := s.open(t)
		for _, table := range []*Table{must(trace.Report("memory", Options{Filter: c.filter})), must(trace.Overview(c.filter)).Memory} {
			if len(table.Rows) != 1 {
				t.Fatalf("%+v: %v", c.filter, table.Rows)
			}
			cell := func(name string) int64 { return table.Rows[0][table.Index(name)].(int64) }
			if got := fmt.Sprint(cell("peak_bytes"), cell("peak_at_ns")/ms, cell("live_at_peak"), cell("never_freed_bytes"), cell("allocations")); got != c.want {
				t.Errorf("%+v: got %s, want %s", c.filter, got, c.want)
			}
		}
	}
}
