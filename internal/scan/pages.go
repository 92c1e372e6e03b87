package scan

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/hiptrace/hiptrace/internal/tracefile"
	"github.com/hiptrace/hiptrace/schemas"
)

// value is a cell of any column. The zero value is null.
type value struct {
	text   string
	number int64 // or the bits of a float
	valid  bool
}

func valueOf(v parquet.Value) value {
	switch v.Kind() {
	case parquet.ByteArray:
		return value{text: strings.ToValidUTF8(string(v.ByteArray()), "\uFFFD"), valid: true}
	case parquet.Double:
		return value{number: int64(math.Float64bits(v.Double())), valid: true}
	case parquet.Boolean:
		return value{number: int64(v.Byte()), valid: true}
	case parquet.Int32:
		return value{number: int64(v.Int32()), valid: true}
	default:
		return value{number: v.Int64(), valid: true}
	}
}

// assign stores a value in a field that schemas.Column.Field gave.
func assign(field any, v value) {
	switch field := field.(type) {
	case *schemas.Int:
		*field = schemas.Int{Value: v.number, Valid: v.valid}
	case *string:
		*field = v.text
	case *int64:
		*field = v.number
	case *schemas.Float:
		*field = schemas.Float{Value: math.Float64frombits(uint64(v.number)), Valid: v.valid}
	case *schemas.List:
		*field = schemas.List(v.text)
	}
}

// eachPage passes on the pages of a column with the number of each one's first row.
func (g *group) eachPage(name string, visit func(page parquet.Page, first int) error) (err error) {
	meta := &g.meta.Columns[g.leaves[name]].MetaData
	if meta.NumValues > maxListItems {
		return fmt.Errorf("column %s has %d values in a row group, and the limit is %d", name, meta.NumValues, maxListItems)
	}
	if err := tracefile.CheckPages(g.data, meta); err != nil {
		return fmt.Errorf("column %s: %w", name, err)
	}
	pages := g.chunks[g.leaves[name]].Pages()
	defer func() { err = errors.Join(err, pages.Close()) }()
	for row := 0; ; {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) && row == g.rows {
			return nil
		} else if err != nil {
			return fmt.Errorf("column %s: %w", name, err)
		}
		rows := int(page.NumRows())
		if row+rows > g.rows {
			return fmt.Errorf("column %s has more rows than its row group", name)
		}
		err = visit(page, row)
		parquet.Release(page)
		if row += rows; err != nil {
			return fmt.Errorf("column %s: %w", name, err)
		}
	}
}

// readIntegers decodes a column of 64-bit integers.
func (g *group) readIntegers(name string, out []int64) error {
	if g.allNull(name) {
		for i := range out {
			out[i] = Null
		}
		return nil
	}
	if g.chunks[g.leaves[name]].Type().Kind() != parquet.Int64 {
		return fmt.Errorf("column %s does not hold 64-bit integers", name)
	}
	return g.eachPage(name, func(page parquet.Page, first int) error {
		out, data := out[first:first+int(page.NumRows())], page.Data()
		var present []int64
		if dictionary := page.Dictionary(); dictionary != nil {
			entries := dictionary.Page().Data()
			values, indexes := entries.Int64(), data.Int32()
			present = out[:len(indexes)]
			for i, index := range indexes {
				present[i] = values[index]
			}
		} else {
			present = data.Int64()
		}
		if len(present) == len(out) {
			copy(out, present)
			return nil
		}
		// Backwards, because present may be the front of out.
		levels := page.DefinitionLevels()[:len(out)]
		i := len(out) - 1
		for next := len(present) - 1; next >= 0; i-- {
			v, level := present[next], int(levels[i])
			if level == 0 {
				v = Null
			}
			out[i] = v
			next -= level
		}
		for ; i >= 0; i-- {
			out[i] = Null
		}
		return nil
	})
}
