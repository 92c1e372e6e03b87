package scan

import (
	"cmp"
	"container/heap"
	"fmt"
	"math/bits"
	"os"
	"slices"
	"unsafe"
)

// Item is a moment that a visitor wants back in time order. The other fields are its own.
type Item struct {
	At       int64
	A, B     int64
	Key, Tag int32
}

const (
	itemBytes = int(unsafe.Sizeof(Item{}))
	// spillChunk is how many items of a spilled run are in memory.
	spillChunk = 512
)

// heldLimit is how many items may wait in memory for their turn. Tests lower it.
var heldLimit = 1 << 20

// sorter sorts the items of one batch, stably.
type sorter struct{ keys, spare []uint64 }

// sorted returns a sorted copy, in out if that is about the right size. It is a radix sort of keys
// that hold a time and a position.
func (s *sorter) sorted(out, items []Item) []Item {
	if len(items) == 0 {
		return nil
	}
	if cap(out) < len(items) || cap(out) > 2*len(items) {
		out = make([]Item, len(items)+len(items)/16)
	}
	out = out[:len(items)]
	first, last := items[0].At, items[0].At
	for i := range items {
		first, last = min(first, items[i].At), max(last, items[i].At)
	}
	timeBits, positionBits := bits.Len64(uint64(last-first)), bits.Len(uint(len(items)))
	if timeBits+positionBits > 64 || len(items) < 256 {
		copy(out, items)
		slices.SortStableFunc(out, func(a, b Item) int { return cmp.Compare(a.At, b.At) })
		return out
	}
	s.keys, s.spare = resize(s.keys, len(items)), resize(s.spare, len(items))
	keys, spare := s.keys, s.spare
	for i := range items {
		keys[i] = uint64(items[i].At-first)<<positionBits | uint64(i)
	}
	const digit = 11
	for shift := uint(positionBits); shift < uint(positionBits+timeBits); shift += digit {
		var next [1 << digit]int32
		for _, key := range keys {
			next[key>>(shift&63)%(1<<digit)]++
		}
		position := int32(0)
		for d, n := range &next {
			next[d], position = position, position+n
		}
		for _, key := range keys {
			d := key >> (shift & 63) % (1 << digit)
			spare[next[d]] = key
			next[d]++
		}
		keys, spare = spare, keys
	}
	mask := uint64(1)<<positionBits - 1
	for i, key := range keys {
		out[i] = items[key&mask]
	}
	return out
}

// merger merges the sorted runs of all batches. In a trace that is roughly in time order few runs
// wait at once. Where many do (a shuffled file, hundreds of ranks), they wait in a temporary file.
type merger struct {
	runs    runHeap
	newest  *run
	added   int
	held    int    // items in memory, spilled runs aside
	unused  []Item // the buffer of a finished run
	file    *os.File
	end     int64 // of the file's contents
	spilled int   // unfinished runs in the file
}

type run struct {
	at     int64 // of items[0]
	items  []Item
	number int
	memory []Item // all of its buffer, unless it is spilled
	// A spilled run has more items from offset on, to be read into chunk.
	chunk  []Item
	offset int64
	left   int
}

// add takes a sorted run, and may give a buffer in exchange.
func (m *merger) add(items []Item) (unused []Item) {
	if m.newest = nil; len(items) > 0 {
		m.newest = &run{at: items[0].At, items: items, number: m.added, memory: items}
		m.added, m.held = m.added+1, m.held+cap(items)
		heap.Push(&m.runs, m.newest)
	}
	unused, m.unused = m.unused, nil
	return unused
}

// drain passes on every item up to the watermark.
func (m *merger) drain(watermark int64, consume func([]Item)) error {
	for len(m.runs) > 0 && m.runs[0].at <= watermark {
		r, limit := m.runs[0], watermark
		for _, other := range m.runs[1:min(3, len(m.runs))] {
			limit = min(limit, other.at)
		}
		n := 1
		for n < len(r.items) && r.items[n].At <= limit {
			n++
		}
		consume(r.items[:n])
		if r.items = r.items[n:]; len(r.items) == 0 && r.left > 0 {
			if err := m.refill(r); err != nil {
				return err
			}
		}
		if len(r.items) > 0 {
			r.at = r.items[0].At
			m.runs.sinkTop()
			continue
		}
		heap.Pop(&m.runs)
		if r.chunk == nil {
			m.held, m.unused = m.held-cap(r.memory), r.memory
		} else if m.spilled--; m.spilled == 0 {
			m.end = 0
		}
	}
	if m.held > heldLimit && m.newest != nil && len(m.newest.items) > 0 {
		return m.spill(m.newest)
	}
	return nil
}

func (m *merger) spill(r *run) error {
	if m.file == nil {
		file, err := os.CreateTemp("", "hiptrace-sort-")
		if err != nil {
			return spillError(err)
		}
		m.file = file
		if err := os.Remove(file.Name()); err != nil {
			return spillError(err)
		}
	}
	if _, err := m.file.WriteAt(itemsAsBytes(r.items), m.end); err != nil {
		return spillError(err)
	}
	r.offset, r.left, r.chunk = m.end, len(r.items), make([]Item, min(len(r.items), spillChunk))
	m.end += int64(len(r.items) * itemBytes)
	m.held, m.spilled, m.unused, r.memory = m.held-cap(r.memory), m.spilled+1, r.memory, nil
	return m.refill(r)
}

func (m *merger) refill(r *run) error {
	r.items = r.chunk[:min(r.left, len(r.chunk))]
	n, err := m.file.ReadAt(itemsAsBytes(r.items), r.offset)
	if err != nil {
		return spillError(err)
	}
	r.offset, r.left = r.offset+int64(n), r.left-len(r.items)
	return nil
}

func (m *merger) close() {
	if m.file != nil {
		_ = m.file.Close() // scratch data, already unlinked
	}
}

func spillError(err error) error {
	return fmt.Errorf("sorting the trace by time needs temporary space: %w; set TMPDIR to a folder with room", err)
}

func itemsAsBytes(items []Item) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*itemBytes)
}

type runHeap []*run

func (h runHeap) Len() int      { return len(h) }
func (h runHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *runHeap) Push(r any)   { *h = append(*h, r.(*run)) }

func (h runHeap) Less(i, j int) bool {
	return h[i].at < h[j].at || h[i].at == h[j].at && h[i].number < h[j].number
}

func (h *runHeap) Pop() any {
	last := len(*h) - 1
	r := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return r
}

// sinkTop is heap.Fix(h, 0) without its indirect calls: with several ranks it runs for every item.
func (h runHeap) sinkTop() {
	for i, child := 0, 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h.Less(child+1, child) {
			child++
		}
		if !h.Less(child, i) {
			return
		}
		h.Swap(i, child)
	}
}
