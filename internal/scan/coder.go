package scan

import (
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go"

	"github.com/hiptrace/hiptrace/schemas"
)

// maxCodeBits is the room in a key that a column may need.
const maxCodeBits = 23

// coder finds the distinct descriptors of a row group without looking at a value per row. Each
// column's dictionary index becomes a bit field of the row's key. When the keys are full they are
// folded: equal keys get one small number, which is the first field of the next stage's key.
type coder struct {
	columns []*codedColumn
	stages  []stage
	keys    []uint64 // by row
	ids     []int32  // by row: the number of its descriptor
	table   []int32  // open addressing, from key to number + 1
}

type stage struct {
	keys     []uint64 // by number
	columns  []*codedColumn
	previous uint64 // masks the earlier stage's number in a key
}

type codedColumn struct {
	schemas.Column
	field  any
	values []value // by code; 0 is null
	shift  int
	mask   uint64
}

func (c *coder) count() int { return len(c.stages[len(c.stages)-1].keys) }

// load writes a descriptor into the columns' fields. Constant columns are there already.
func (c *coder) load(id int32) {
	number := uint64(id)
	for s := len(c.stages) - 1; s >= 0; s-- {
		stage := &c.stages[s]
		key := stage.keys[number]
		for _, column := range stage.columns {
			assign(column.field, column.values[key>>column.shift&column.mask])
		}
		number = key & stage.previous
	}
}

func (c *coder) decode(g *group) error {
	c.keys, c.ids, c.stages = resize(c.keys, g.rows), resize(c.ids, g.rows), c.stages[:0]
	clear(c.keys)
	current, used := stage{}, 0
	for _, column := range c.columns {
		if constant, ok := g.constant(column.Name); ok {
			assign(column.field, constant)
			continue
		}
		if used+maxCodeBits > 64 {
			if err := c.fold(current, used); err != nil {
				return err
			}
			for i, id := range c.ids {
				c.keys[i] = uint64(id)
			}
			used = bits.Len(uint(c.count() - 1))
			current = stage{previous: 1<<used - 1}
		}
		column.shift, column.values = used, append(column.values[:0], value{})
		if err := column.read(g, c.keys); err != nil {
			return err
		}
		width := bits.Len(uint(len(column.values) - 1))
		if width > maxCodeBits {
			return fmt.Errorf("column %s has too many distinct values in one row group", column.Name)
		}
		column.mask, used = 1<<width-1, used+width
		current.columns = append(current.columns, column)
	}
	return c.fold(current, used)
}

// constant returns a column's value where the statistics show that it has only one. Those of
// strings may be cut short, so they show nothing.
func (g *group) constant(name string) (value, bool) {
	if g.allNull(name) {
		return value{}, true
	}
	low, high, ok := g.bounds(name)
	return value{number: low, valid: true}, ok && low == high && g.meta.Columns[g.leaves[name]].MetaData.Statistics.NullCount == 0
}

// fold numbers the distinct keys, of which the given number of bits are in use.
func (c *coder) fold(s stage, used int) error {
	const spread = 0x9E3779B97F4A7C15
	size := 12 // bits
	table, ids := c.emptyTable(size), c.ids
	for i, key := range c.keys {
		slot := key * spread >> (64 - size)
		for table[slot] != 0 && s.keys[table[slot]-1] != key {
			slot = (slot + 1) & uint64(len(table)-1)
		}
		if id := table[slot]; id != 0 {
			ids[i] = id - 1
			continue
		}
		ids[i], s.keys = int32(len(s.keys)), append(s.keys, key)
		table[slot] = int32(len(s.keys))
		// A sparse table keeps the branch above predictable.
		if len(s.keys)*8 > len(table) {
			size++
			table = c.emptyTable(size)
			for id, key := range s.keys {
				slot := key * spread >> (64 - size)
				for table[slot] != 0 {
					slot = (slot + 1) & uint64(len(table)-1)
				}
				table[slot] = int32(id + 1)
			}
		}
	}
	c.stages = append(c.stages, s)
	for _, key := range s.keys {
		for _, column := range s.columns {
			if key>>used != 0 || key>>column.shift&column.mask >= uint64(len(column.values)) {
				return fmt.Errorf("column %s points outside its dictionary", column.Name)
			}
		}
	}
	return nil
}

func (c *coder) emptyTable(size int) []int32 {
	c.table = resize(c.table, 1<<size)
	clear(c.table)
	return c.table
}

// read adds the column's code to the key of each row.
func (c *codedColumn) read(g *group, keys []uint64) error {
	if c.Type == schemas.TypeStringList {
		return c.readLists(g, keys)
	}
	var entries entries
	err := g.eachPage(c.Name, func(page parquet.Page, first int) error {
		indexes, base, err := entries.of(page)
		keys, shift := keys[first:first+int(page.NumRows())], uint(c.shift)&63
		if base++; len(indexes) == len(keys) {
			for i, index := range indexes {
				keys[i] |= uint64(uint32(index)+base) << shift
			}
			return err
		}
		// No branch on the level: nulls come in no pattern that a processor could predict.
		next := 0
		for i, level := range page.DefinitionLevels()[:len(keys)] {
			if next >= len(indexes) {
				break
			}
			keys[i] |= uint64((uint32(indexes[next])+base)&-uint32(level)) << shift
			next += int(level)
		}
		return err
	})
	c.values = append(c.values, entries.values...)
	return err
}

// readLists codes lists through a trie: a list is a shorter one and an entry.
func (c *codedColumn) readLists(g *group, keys []uint64) error {
	type node struct{ parent, entry uint32 }
	var (
		entries entries
		nodes   = []node{{}}
		codes   = map[node]uint32{}
		path    []uint32 // the codes of the last list and its prefixes, which the next mostly shares
		row     = -1
		depth   int
		code    uint32
	)
	present := byte(0)
	if leaf, ok := g.chunks[g.leaves[c.Name]].(*parquet.FileColumnChunk).Node().(*parquet.Column); ok {
		present = byte(leaf.MaxDefinitionLevel())
	}
	shift := uint(c.shift) & 63
	err := g.eachPage(c.Name, func(page parquet.Page, _ int) error {
		indexes, base, err := entries.of(page)
		repetitions := page.RepetitionLevels()
		for i, level := range page.DefinitionLevels() {
			if repetitions[i] == 0 {
				if row >= 0 {
					keys[row] |= uint64(code) << shift
				}
				row, depth, code = row+1, 0, 0
			}
			if level != present {
				continue
			}
			step := node{code, uint32(indexes[0]) + base}
			if indexes = indexes[1:]; depth == len(path) {
				path = append(path, 0)
			}
			if code = path[depth]; code == 0 || nodes[code] != step {
				if code = codes[step]; code == 0 {
					code, nodes = uint32(len(nodes)), append(nodes, step)
					codes[step] = code
				}
				path[depth] = code
			}
			depth++
		}
		return err
	})
	if err != nil {
		return err
	}
	keys[row] |= uint64(code) << shift
	for _, n := range nodes[1:] {
		list := schemas.List(c.values[n.parent].text).Append(entries.values[n.entry].text)
		c.values = append(c.values, value{text: string(list), valid: true})
	}
	return nil
}

// entries gathers the distinct values of a column chunk: its dictionary, and whatever is in pages
// that do not use it.
type entries struct {
	values         []value
	dictionary     parquet.Dictionary
	dictionaryBase uint32
	plain          map[value]int32
	indexes        []int32
}

// of returns, for each value of the page that is not null, its position in values less base.
func (e *entries) of(page parquet.Page) (indexes []int32, base uint32, err error) {
	if dictionary := page.Dictionary(); dictionary != nil {
		if dictionary != e.dictionary {
			e.dictionary, e.dictionaryBase = dictionary, uint32(len(e.values))
			for i := range int32(dictionary.Len()) {
				e.values = append(e.values, valueOf(dictionary.Index(i)))
			}
		}
		data := page.Data()
		return data.Int32(), e.dictionaryBase, nil
	}
	if e.plain == nil {
		e.plain = map[value]int32{}
	}
	if page.Type().Kind() == parquet.Boolean { // never in a dictionary, being its own index
		data := page.Data()
		packed, indexes := data.Boolean(), resize(e.indexes, int(page.NumValues()-page.NumNulls()))
		for i := range indexes {
			indexes[i] = int32(packed[i>>3] >> (i & 7) & 1)
		}
		e.values, e.indexes = []value{{valid: true}, {number: 1, valid: true}}, indexes
		return indexes, 0, nil
	}
	e.indexes = e.indexes[:0]
	buffer := make([]parquet.Value, 256)
	for reader := page.Values(); err == nil; {
		var n int
		n, err = reader.ReadValues(buffer)
		for _, cell := range buffer[:n] {
			if cell.IsNull() {
				continue
			}
			v := valueOf(cell)
			index, ok := e.plain[v]
			if !ok {
				index, e.values = int32(len(e.values)), append(e.values, v)
				e.plain[v] = index
			}
			e.indexes = append(e.indexes, index)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return e.indexes, 0, err
}
