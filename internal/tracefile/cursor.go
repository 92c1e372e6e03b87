package tracefile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/hiptrace/hiptrace/schemas"
)

// cell is a value of any column: an integer, the bits of a float, or the place of a string or a
// packed list in its cursor's texts.
type cell = schemas.Int

// cursor reads one column of one row group, whatever its encoding.
type cursor struct {
	column schemas.Column
	leaf   *parquet.Column
	pages  parquet.Pages
	rows   int64
	// values is scratch for the current page without its nulls. All cursors of a file share it.
	values *[]cell

	// constant is set once the whole chunk is known to hold one value, with which cells is filled.
	constant   bool
	cells      []cell // decoded and not yet taken
	taken      int
	ended      bool
	dictionary []cell

	texts  []string
	places map[string]int64
	list   []byte // the row being assembled, which may go on in the next page
	inList bool
}

// take returns the next n rows, which stay valid until the next call.
func (c *cursor) take(n int) ([]cell, error) {
	for !c.constant && len(c.cells)-c.taken < n {
		if c.ended {
			return nil, damaged(fmt.Sprintf("column %q ends early", c.column.Name))
		}
		c.cells, c.taken = c.cells[:copy(c.cells, c.cells[c.taken:])], 0
		if err := c.readPage(); err != nil {
			return nil, err
		}
	}
	if c.constant {
		return c.cells[:n], nil
	}
	c.taken += n
	return c.cells[c.taken-n : c.taken], nil
}

func (c *cursor) readPage() error {
	page, err := c.pages.ReadPage()
	if errors.Is(err, io.EOF) {
		c.ended = true
		c.endList()
		return nil
	} else if err != nil {
		return damaged(err)
	}
	defer parquet.Release(page)
	if err := c.decodeDictionary(page); err != nil {
		return err
	}
	if page.NumValues() == c.rows && c.fillIfConstant(page) {
		return nil
	}
	if *c.values = (*c.values)[:0]; page.NumNulls() < page.NumValues() {
		if err := c.decodeValues(page); err != nil {
			return err
		}
	}

	c.cells = slices.Grow(c.cells, int(page.NumValues()))
	levels, values := page.DefinitionLevels(), *c.values
	defined := byte(c.leaf.MaxDefinitionLevel())
	switch {
	case c.leaf.MaxRepetitionLevel() > 0:
		for i, repetition := range page.RepetitionLevels() {
			if repetition == 0 {
				c.endList()
			}
			if c.inList = true; levels[i] == defined {
				c.list = append(append(c.list, c.texts[values[0].Value]...), 0)
				values = values[1:]
			}
		}
	case len(values) == 0:
		c.cells = append(c.cells, make([]cell, page.NumValues())...)
	case page.NumNulls() == 0:
		c.cells = append(c.cells, values[:page.NumValues()]...)
	default:
		for _, level := range levels {
			if level == defined {
				c.cells, values = append(c.cells, values[0]), values[1:]
			} else {
				c.cells = append(c.cells, cell{})
			}
		}
	}
	return nil
}

// fillIfConstant takes a page that holds the whole chunk. Most columns of a trace have one value
// or none in a row group, and need not be decoded row by row.
func (c *cursor) fillIfConstant(page parquet.Page) bool {
	var value cell
	if page.NumNulls() == 0 && page.Dictionary() != nil && len(c.dictionary) == 1 && c.leaf.MaxRepetitionLevel() == 0 {
		value = c.dictionary[0]
	} else if page.NumNulls() < page.NumValues() || page.NumRows() != c.rows {
		return false
	}
	c.cells, c.constant = slices.Repeat([]cell{value}, int(min(c.rows, spanRows))), true
	return true
}

func (c *cursor) decodeDictionary(page parquet.Page) (err error) {
	if c.dictionary == nil && page.Dictionary() != nil && page.NumNulls() < page.NumValues() {
		entries := page.Dictionary().Page()
		c.dictionary, err = c.convert(nil, entries.Data(), int(entries.NumValues()))
	}
	return err
}

func (c *cursor) endList() {
	switch {
	case len(c.list) > 0:
		c.cells = append(c.cells, c.text(c.list))
	case c.inList:
		c.cells = append(c.cells, cell{})
	}
	c.list, c.inList = c.list[:0], false
}

func (c *cursor) text(text []byte) cell {
	place, known := c.places[string(text)]
	if !known {
		place = int64(len(c.texts))
		c.texts = append(c.texts, string(text))
		c.places[c.texts[place]] = place
	}
	return schemas.Some(place)
}

func (c *cursor) decodeValues(page parquet.Page) (err error) {
	data := page.Data()
	if page.Dictionary() == nil {
		*c.values, err = c.convert(*c.values, data, int(page.NumValues()-page.NumNulls()))
		return err
	}
	for _, index := range data.Int32() {
		*c.values = append(*c.values, c.dictionary[index])
	}
	return nil
}

// convert appends n values as cells of the column's type.
func (c *cursor) convert(cells []cell, data encoding.Values, n int) ([]cell, error) {
	isList := c.column.Type == schemas.TypeStringList
	isText := isList || c.column.Type == schemas.TypeString
	if isText != (data.Kind() == encoding.ByteArray) || isList != (c.leaf.MaxRepetitionLevel() > 0) {
		return nil, wrongType(c.column, c.leaf.Type())
	}
	switch data.Kind() {
	case encoding.ByteArray:
		bytes, offsets := data.ByteArray()
		for i := range n {
			cells = append(cells, c.text(bytes[offsets[i]:offsets[i+1]]))
		}
	case encoding.Boolean:
		bits := data.Boolean()
		for i := range n {
			cells = append(cells, c.integer(int64(bits[i/8]>>(i%8)&1)))
		}
	case encoding.Int32:
		for _, value := range data.Int32() {
			cells = append(cells, c.integer(int64(value)))
		}
	case encoding.Int64:
		for _, value := range data.Int64() {
			cells = append(cells, c.integer(value))
		}
	case encoding.Double:
		for _, value := range data.Double() {
			converted, err := c.real(value)
			if err != nil {
				return nil, err
			}
			cells = append(cells, converted)
		}
	default:
		return nil, wrongType(c.column, c.leaf.Type())
	}
	return cells, nil
}

func (c *cursor) integer(value int64) cell {
	if c.column.Type == schemas.TypeFloat64 {
		return schemas.Some(math.Float64bits(float64(value)))
	}
	return schemas.Some(value)
}

// real also takes back the integers that pandas turned into floats because some were null.
func (c *cursor) real(value float64) (cell, error) {
	switch {
	case math.IsNaN(value):
		return cell{}, nil
	case c.column.Type == schemas.TypeFloat64:
		return schemas.Some(math.Float64bits(value)), nil
	case value != math.Trunc(value) || math.Abs(value) > 1<<53:
		return cell{}, fmt.Errorf("its %q column was saved as floating point and holds %g, which is no exact integer; "+
			"save it as int64, or use the original", c.column.Name, value)
	}
	return schemas.Some(int64(value)), nil
}

// store puts a cell in its field of the event.
func store(field any, value cell, texts []string) {
	text := ""
	if value.Valid && texts != nil {
		text = texts[value.Value]
	}
	switch field := field.(type) {
	case *int64:
		*field = value.Value
	case *schemas.Int:
		*field = value
	case *schemas.Float:
		*field = schemas.Float{Value: math.Float64frombits(uint64(value.Value)), Valid: value.Valid}
	case *string:
		*field = text
	case *schemas.List:
		*field = schemas.List(text)
	}
}
