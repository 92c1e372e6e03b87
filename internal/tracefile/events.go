package tracefile

import (
	"fmt"
	"iter"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/hiptrace/hiptrace/schemas"
)

// spanRows is how many rows are decoded at a time.
const spanRows = 1 << 12

// Events yields the rows in file order, and ends after the first error. The event is reused from
// row to row; its descriptor may be kept.
func (f *File) Events() iter.Seq2[*schemas.Event, error] {
	return func(yield func(*schemas.Event, error) bool) {
		var rows span
		var scratch []cell
		for g, group := range f.Parquet.RowGroups() {
			if err := guard(func() error { return f.checkGroup(&f.Parquet.Metadata().RowGroups[g]) }); err != nil {
				yield(nil, fmt.Errorf("%s: %w", f.Name, err))
				return
			}
			chunks := group.ColumnChunks()
			rows.columns = rows.columns[:0]
			for i, column := range schemas.Columns() {
				if leaf := f.leaves[i]; leaf != nil {
					c := &cursor{
						column: column, leaf: leaf, pages: chunks[leaf.Index()].Pages(), rows: group.NumRows(),
						values: &scratch, places: map[string]int64{},
					}
					rows.columns = append(rows.columns, spanColumn{Column: column, cursor: c})
				}
			}
			more := f.yieldGroup(&rows, group.NumRows(), yield)
			for _, column := range rows.columns {
				_ = column.cursor.pages.Close()
			}
			if !more {
				return
			}
		}
	}
}

func (f *File) checkGroup(group *format.RowGroup) error {
	for _, leaf := range f.leaves {
		if leaf != nil {
			if err := f.checkPages(&group.Columns[leaf.Index()].MetaData); err != nil {
				return damaged(err)
			}
		}
	}
	return nil
}

func (f *File) yieldGroup(rows *span, left int64, yield func(*schemas.Event, error) bool) bool {
	for ; left > 0; left -= spanRows {
		n := int(min(left, spanRows))
		err := guard(func() (err error) {
			for i := range rows.columns {
				column := &rows.columns[i]
				if column.cells, err = column.cursor.take(n); err != nil {
					return err
				}
				column.texts = column.cursor.texts
			}
			return rows.describe(n)
		})
		if err != nil {
			yield(nil, fmt.Errorf("%s: %w", f.Name, err))
			return false
		}
		if !rows.each(func(e *schemas.Event) bool { return yield(e, nil) }) {
			return false
		}
	}
	return true
}

// span turns decoded columns back into events.
type span struct {
	columns     []spanColumn
	classes     []int32 // by row: its place in descriptors
	descriptors []*schemas.Descriptor
	interner    Interner
}

type spanColumn struct {
	schemas.Column
	cells  []cell
	texts  []string
	cursor *cursor
}

// describe finds the distinct descriptors of n rows. All rows start in one class, and each column
// splits off those that differ from their class's first row. That takes a comparison per cell,
// where building and hashing every row's descriptor would take many times as long.
func (s *span) describe(n int) error {
	s.classes = append(s.classes[:0], make([]int32, n)...)
	firstRows := []int32{0}
	type split struct {
		class int32
		value cell
	}
	splits := map[split]int32{}
	for _, column := range s.columns {
		if column.Required && slices.Contains(column.cells, cell{}) {
			return fmt.Errorf("its %q column has nulls, which a trace does not have there; use the original", column.Name)
		}
		if column.PerRow || (column.cursor != nil && column.cursor.constant) {
			continue
		}
		clear(splits)
		for row, value := range column.cells {
			class := s.classes[row]
			if value == column.cells[firstRows[class]] {
				continue
			}
			next, known := splits[split{class, value}]
			if !known {
				next = int32(len(firstRows))
				splits[split{class, value}] = next
				firstRows = append(firstRows, int32(row))
			}
			s.classes[row] = next
		}
	}

	s.descriptors = s.descriptors[:0]
	event := &schemas.Event{Descriptor: new(schemas.Descriptor)}
	for _, row := range firstRows {
		for _, column := range s.columns {
			if !column.PerRow {
				store(column.Field(event), column.cells[row], column.texts)
			}
		}
		s.descriptors = append(s.descriptors, s.interner.Intern(*event.Descriptor))
	}
	return nil
}

func (s *span) each(yield func(*schemas.Event) bool) bool {
	var event schemas.Event
	var own []*spanColumn
	var fields []any
	for i := range s.columns {
		if column := &s.columns[i]; column.PerRow {
			own, fields = append(own, column), append(fields, column.Field(&event))
		}
	}
	for row, class := range s.classes {
		event = schemas.Event{Descriptor: s.descriptors[class]}
		for i, column := range own {
			if value := column.cells[row]; value.Valid {
				store(fields[i], value, column.texts)
			}
		}
		if !yield(&event) {
			return false
		}
	}
	return true
}
