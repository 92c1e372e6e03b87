// Package extsort sorts more records than should be held in memory.
package extsort

import (
	"container/heap"
	"fmt"
	"os"
	"slices"
	"unsafe"
)

const (
	runBytes  = 24 << 20
	readBytes = 64 << 10
)

// Sorter sorts records, spilling them to a nameless temporary file as they are in memory. T must
// therefore hold no pointers, strings or slices.
type Sorter[T any] struct {
	compare func(a, b *T) int
	limit   int // records in a run
	records []T
	file    *os.File
	runs    int // full runs in file
	err     error
}

// New returns an empty sorter. The order of equal records is unspecified.
func New[T any](compare func(a, b *T) int) *Sorter[T] {
	return &Sorter[T]{compare: compare, limit: runBytes / sizeOf[T]()}
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

func bytesOf[T any](records []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*sizeOf[T]())
}

// Add adds a record. Each reports a failure to keep it.
func (s *Sorter[T]) Add(record T) {
	if s.records = append(s.records, record); len(s.records) < s.limit {
		return
	}
	if s.file == nil && s.err == nil {
		if s.file, s.err = os.CreateTemp("", "hiptrace-"); s.err == nil {
			s.err = os.Remove(s.file.Name())
		}
	}
	if s.err == nil {
		s.sort()
		_, s.err = s.file.Write(bytesOf(s.records))
		s.runs++
	}
	s.records = s.records[:0]
}

// sort orders the records in memory. It sorts their places, as they are too large to move often.
func (s *Sorter[T]) sort() {
	order := make([]int32, len(s.records))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return s.compare(&s.records[a], &s.records[b]) })
	for start := range order {
		first, to := s.records[start], start
		for int(order[to]) != start {
			from := int(order[to])
			s.records[to], order[to], to = s.records[from], int32(to), from
		}
		s.records[to], order[to] = first, int32(to)
	}
}

// Each visits the records in order, and may be called again. A record is valid during its visit.
func (s *Sorter[T]) Each(visit func(*T)) error {
	s.sort()
	m := &merger[T]{compare: s.compare}
	if len(s.records) > 0 {
		m.runs = append(m.runs, &run[T]{next: s.records})
	}
	for i := range s.runs {
		r := &run[T]{offset: int64(i) * int64(s.limit*sizeOf[T]()), left: s.limit, buffer: make([]T, readBytes/sizeOf[T]())}
		s.refill(r)
		m.runs = append(m.runs, r)
	}
	for heap.Init(m); s.err == nil && len(m.runs) > 0; {
		r := m.runs[0]
		visit(&r.next[0])
		if r.next = r.next[1:]; len(r.next) == 0 && r.left > 0 {
			s.refill(r)
		}
		if len(r.next) == 0 {
			heap.Pop(m)
		} else {
			heap.Fix(m, 0)
		}
	}
	if s.err != nil {
		return fmt.Errorf("cannot sort in %s: %w; set TMPDIR to a folder with room", os.TempDir(), s.err)
	}
	return nil
}

func (s *Sorter[T]) refill(r *run[T]) {
	r.next = r.buffer[:min(r.left, len(r.buffer))]
	if s.err == nil {
		_, s.err = s.file.ReadAt(bytesOf(r.next), r.offset)
	}
	r.offset += int64(len(r.next) * sizeOf[T]())
	r.left -= len(r.next)
}

// Close frees the records.
func (s *Sorter[T]) Close() {
	if s.file != nil {
		_ = s.file.Close()
	}
	s.records, s.file, s.runs = nil, nil, 0
}

// run is a sorted stretch of records: those read ahead, and where the others are.
type run[T any] struct {
	next, buffer []T
	offset       int64
	left         int
}

type merger[T any] struct {
	compare func(a, b *T) int
	runs    []*run[T]
}

func (m *merger[T]) Len() int           { return len(m.runs) }
func (m *merger[T]) Less(i, j int) bool { return m.compare(&m.runs[i].next[0], &m.runs[j].next[0]) < 0 }
func (m *merger[T]) Swap(i, j int)      { m.runs[i], m.runs[j] = m.runs[j], m.runs[i] }
func (m *merger[T]) Push(r any)         { m.runs = append(m.runs, r.(*run[T])) }

func (m *merger[T]) Pop() any {
	m.runs = m.runs[:len(m.runs)-1]
	return nil
}
