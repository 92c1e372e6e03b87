// Package scan reads chosen columns of Parquet traces on all cores.
//
// Most columns of a trace repeat from row to row, so a row group is decoded into its few distinct
// descriptors and, for each, the rows that have it. A visitor decides once per descriptor what
// to do, and then loops over plain integer columns. Visitors that need time order emit Items,
// which come back to them sorted.
package scan

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/hiptrace/hiptrace/internal/tracefile"
	"github.com/hiptrace/hiptrace/schemas"
)

// These bound the memory that one row group may take. hiptrace writes far smaller ones.
const (
	maxGroupRows = 1 << 22
	maxListItems = 1 << 26
)

// Source is a set of traces, read as one.
type Source struct {
	groups []*group // by earliest time
}

// group is a row group.
type group struct {
	file   string
	data   io.ReaderAt
	leaves map[string]int
	chunks []parquet.ColumnChunk
	meta   *format.RowGroup
	rows   int
	// Nothing in the group happens outside these times, on the host or on a device.
	earliest, latest int64
}

// Add adds a trace. The name is for errors. If data is a *parquet.File, its footer is not parsed again.
func (s *Source) Add(name string, data io.ReaderAt, size int64) (err error) {
	file, parsed := data.(*parquet.File)
	if !parsed {
		checked, err := tracefile.Read(name, data, size)
		if err != nil {
			return err
		}
		file = checked.Parquet
	}
	defer blame(name, &err)
	leaves := map[string]int{}
	for i, path := range file.Schema().Columns() {
		leaves[path[0]] = i
	}
	for _, column := range schemas.Columns() {
		if _, ok := leaves[column.Name]; column.Required && !ok {
			return fmt.Errorf("it has no column %s", column.Name)
		}
	}
	for i, rows := range file.RowGroups() {
		if n := rows.NumRows(); n < 0 || n > maxGroupRows {
			return fmt.Errorf("a row group has %d rows, and the limit is %d", n, maxGroupRows)
		} else if n == 0 {
			continue
		}
		g := &group{file: name, data: file, leaves: leaves, chunks: rows.ColumnChunks(), meta: &file.Metadata().RowGroups[i], rows: int(rows.NumRows())}
		g.findTimes()
		s.groups = append(s.groups, g)
	}
	slices.SortStableFunc(s.groups, func(a, b *group) int { return cmp.Compare(a.earliest, b.earliest) })
	return nil
}

// Start returns the least start_ns of any row, if the statistics give it.
func (s *Source) Start() (int64, bool) {
	start, found := int64(math.MaxInt64), false
	for _, g := range s.groups {
		if low, _, ok := g.bounds("start_ns"); ok {
			start, found = min(start, low), true
		}
	}
	return start, found
}

// blame names the file in an error. The Parquet decoder panics on some damage, which it also catches.
func blame(file string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if *err != nil {
		*err = fmt.Errorf("%s: the trace is damaged or unreadable (%w); copy or record it again", file, *err)
	}
}

func (g *group) findTimes() {
	g.earliest, g.latest = math.MinInt64, math.MaxInt64
	first, last, ok := g.bounds("start_ns")
	if !ok {
		return
	}
	for _, name := range []string{"duration_ns", "gpu_delay_ns", "gpu_duration_ns"} {
		if g.allNull(name) {
			continue
		}
		low, high, ok := g.bounds(name)
		if !ok {
			return
		}
		first, last = saturatingAdd(first, min(low, 0)), saturatingAdd(last, max(high, 0))
	}
	g.earliest, g.latest = first, last
}

func saturatingAdd(a, b int64) int64 {
	switch sum := a + b; {
	case b > 0 && sum < a:
		return math.MaxInt64
	case b < 0 && sum > a:
		return math.MinInt64
	default:
		return sum
	}
}

// allNull is also true of a column that the file lacks.
func (g *group) allNull(name string) bool {
	leaf, ok := g.leaves[name]
	if !ok {
		return true
	}
	meta := &g.meta.Columns[leaf].MetaData
	return meta.Statistics.NullCount == meta.NumValues
}

// bounds returns the least and greatest value of an integer column.
func (g *group) bounds(name string) (low, high int64, ok bool) {
	leaf, ok := g.leaves[name]
	if !ok {
		return 0, 0, false
	}
	meta := &g.meta.Columns[leaf].MetaData
	lo, hi := meta.Statistics.MinValue, meta.Statistics.MaxValue
	switch {
	case meta.Type == format.Int64 && len(lo) == 8 && len(hi) == 8:
		return int64(binary.LittleEndian.Uint64(lo)), int64(binary.LittleEndian.Uint64(hi)), true
	case meta.Type == format.Int32 && len(lo) == 4 && len(hi) == 4:
		return int64(int32(binary.LittleEndian.Uint32(lo))), int64(int32(binary.LittleEndian.Uint32(hi))), true
	}
	return 0, 0, false
}

// mayHold reports whether the statistics allow an integer column to hold one of the values.
func (g *group) mayHold(name string, values []int64) bool {
	if g.allNull(name) {
		return false
	}
	low, high, ok := g.bounds(name)
	return !ok || slices.ContainsFunc(values, func(v int64) bool { return low <= v && v <= high })
}
