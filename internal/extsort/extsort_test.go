package extsort

import (
	"cmp"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func ascending(a, b *int64) int { return cmp.Compare(*a, *b) }

func TestSortsWhateverIsSpilled(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 9999, 10000, 10001, 54321} {
		s := New(ascending)
		s.limit = 10000
		var want []int64
		for range n {
			want = append(want, random.Int64N(5000))
			s.Add(want[len(want)-1])
		}
		slices.Sort(want)
		for range 2 {
			var got []int64
			if err := s.Each(func(v *int64) { got = append(got, *v) }); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%d records: got %d, sorted %v, error %v", n, len(got), slices.IsSorted(got), err)
			}
		}
		s.Close()
	}
}

func TestReportsAFailureToSpill(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	s := New(ascending)
	s.limit = 1
	s.Add(1)
	if err := s.Each(func(*int64) {}); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Fatalf("got %v", err)
	}
}
