package analyze

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiptrace/hiptrace/schemas"
)

func crashed() *sketch {
	s := newSketch()
	s.Ending = schemas.Ending{State: schemas.EndKilled, Signal: "SIGABRT"}
	s.launch("lost_record", 0) // later work on its stream completed
	s.kernel("done", 10*us, 15*us, us)
	s.next.Range = schemas.List("").Append("step").Append("forward")
	s.launch("first", 20*us).Args = schemas.List("").Append("0x7f00").Append("42")
	s.launch("refused", 25*us).Status = schemas.Some(9)
	s.next.Stream = schemas.Some(1)
	s.launch("waited_for", 5*us)
	s.call(schemas.KindSync, "hipStreamSynchronize", 7*us, us)
	s.launch("other_stream", 9*us)
	s.next.Stream = schemas.Some(0)
	stuck := s.launch("second", 30*us)
	stuck.Status, stuck.DurationNs = schemas.Int{}, schemas.Int{}
	return s
}

func TestSuspects(t *testing.T) {
	summary := must(crashed().open(t).Summarize(Filter{}))
	expect(t, summary.Suspects, "stream verdict name grid returned range args",
		"0 suspect first 1024 true step > forward [0x7f00 42]; 0 suspect second 1024 false step > forward <nil>; 1 suspect other_stream 1024 true step > forward <nil>")
	if !slices.Contains(summary.Notes, "pid 77 was killed by SIGABRT") {
		t.Errorf("notes: %q", summary.Notes)
	}

	s := crashed()
	s.Environment = map[string]string{"AMD_SERIALIZE_KERNEL": "3"}
	expect(t, must(s.open(t).Report("suspects", Options{})), "verdict name", "culprit second")

	s.events = s.events[:len(s.events)-1]
	expect(t, must(s.open(t).Report("suspects", Options{})), "verdict name", "last first")

	s.Ending = schemas.Ending{State: schemas.EndExited}
	expect(t, must(s.open(t).Report("suspects", Options{})), "name", "")
}

func TestSerializingDoesNotSingleOutAGraphsKernel(t *testing.T) {
	s := newSketch()
	s.Ending, s.Environment = schemas.Ending{State: schemas.EndDied}, map[string]string{"AMD_SERIALIZE_KERNEL": "3"}
	for range 3 * maxSuspects {
		s.launch("untimed", 0)
	}
	s.launch("earlier_graph", 0).API = "hipGraphLaunch"
	s.launch("waited_for", 10*us)
	s.launch("a", 20*us).API = "hipGraphLaunch"
	s.launch("b", 20*us).API = "hipGraphLaunch"
	expect(t, must(s.open(t).Report("suspects", Options{})), "verdict name", "suspect a; suspect b")
	s.launch("waiting", 30*us).Status = schemas.Int{}
	expect(t, must(s.open(t).Report("suspects", Options{})), "verdict name", "suspect a; suspect b; suspect waiting")
}

func TestSuspectsAreBounded(t *testing.T) {
	s := crashed()
	for i := range int64(3 * maxSuspects) {
		s.launch("queued", 100*us+i)
	}
	s.launch("last", ms).Status = schemas.Int{}
	table := must(s.open(t).Report("suspects", Options{Filter: Filter{Streams: []int64{0}}}))
	expect(t, &Table{Columns: table.Columns, Rows: [][]any{table.Rows[0], table.Rows[len(table.Rows)-1]}}, "name", "first; last")
	if len(table.Rows) != maxSuspects+1 || !strings.Contains(strings.Join(table.Notes, ""), "4,002 later suspects") {
		t.Errorf("%d rows and notes %q", len(table.Rows), table.Notes)
	}
}
