package tracefile

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/hiptrace/hiptrace/schemas"
)

// StreamMagic begins an Arrow IPC stream.
const StreamMagic = "\xff\xff\xff\xff"

// ReadStream passes each event of a trace in Arrow's IPC stream format to emit, and returns the
// metadata. Of a torn stream it reads every whole batch, and says so in the metadata's notes.
func ReadStream(name string, r io.Reader, emit func(*schemas.Event)) (*schemas.Metadata, error) {
	s := &streamReader{emit: emit}
	if err := guard(func() error { return s.read(r) }); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return s.metadata, nil
}

type streamReader struct {
	emit     func(*schemas.Event)
	metadata *schemas.Metadata
	rows     span
}

func (s *streamReader) read(r io.Reader) error {
	reader, err := ipc.NewReader(&checkedMessages{r: r}, ipc.WithAllocator(new(boundedAllocator)), ipc.WithBodySizeLimit(maxBlockBytes))
	if err != nil {
		return fmt.Errorf("%w: it begins like an Arrow stream, but has no readable schema; copy it again", ErrTruncated)
	}
	defer reader.Release()
	text, found := reader.Schema().Metadata().GetValue(schemas.MetadataKey)
	if !found {
		return fmt.Errorf("%w: it is an Arrow stream without hiptrace's metadata", ErrForeign)
	}
	if s.metadata, err = schemas.ParseMetadata(text); err != nil {
		return err
	}
	finished, count := false, int64(0)
	for reader.Next() {
		batch := reader.RecordBatch()
		if err := s.readBatch(batch); err != nil {
			return err
		}
		count += batch.NumRows()
		if annotated, ok := batch.(arrow.RecordBatchWithMetadata); ok {
			if text, finished = annotated.Metadata().GetValue(schemas.MetadataKey); finished {
				if s.metadata, err = schemas.ParseMetadata(text); err != nil {
					return err
				}
			}
		}
	}
	switch {
	case !finished:
		s.metadata.Notes = append(s.metadata.Notes, fmt.Sprintf(
			"The Arrow stream breaks off after %d events: later ones are missing, and the count of lost records is unknown.", count))
		for i := range s.metadata.Processes {
			s.metadata.Processes[i].Ending = schemas.Ending{State: schemas.EndUnknown}
		}
	case reader.Err() == nil:
		// A pipe that several processes opened in turn, or cat, gives one stream after another.
		if n, _ := io.ReadFull(r, make([]byte, 1)); n > 0 {
			s.metadata.Notes = append(s.metadata.Notes, "More data follows the end of the Arrow stream and was not read; keep each stream in a file of its own.")
		}
	}
	return nil
}

func (s *streamReader) readBatch(batch arrow.RecordBatch) error {
	for from := 0; from < int(batch.NumRows()); from += spanRows {
		n := min(spanRows, int(batch.NumRows())-from)
		s.rows.columns = s.rows.columns[:0]
		for _, column := range schemas.Columns() {
			fields := batch.Schema().FieldIndices(column.Name)
			if len(fields) == 0 {
				if column.Required {
					return missingColumn(column)
				}
				continue
			}
			decoded := spanColumn{Column: column, cells: make([]cell, n)}
			if err := decoded.fill(batch.Column(fields[0]), from); err != nil {
				return err
			}
			s.rows.columns = append(s.rows.columns, decoded)
		}
		if err := s.rows.describe(n); err != nil {
			return err
		}
		s.rows.each(func(e *schemas.Event) bool { s.emit(e); return true })
	}
	return nil
}

// fill decodes the column's cells from an array, starting at the given row.
func (c *spanColumn) fill(values arrow.Array, from int) error {
	at, holds := c.accessor(values)
	isInteger := c.Type == schemas.TypeInt32 || c.Type == schemas.TypeInt64
	if at == nil || (holds != c.Type && (holds != schemas.TypeInt64 || !isInteger)) {
		return wrongType(c.Column, values.DataType())
	}
	if values.NullN() < values.Len() {
		for i := range c.cells {
			if values.IsValid(from + i) {
				c.cells[i] = schemas.Some(at(from + i))
			}
		}
	}
	return nil
}

// accessor returns a function that gives a row's cell value, and the type that the array holds.
func (c *spanColumn) accessor(values arrow.Array) (func(row int) int64, schemas.Type) {
	places := map[string]int64{}
	place := func(text string) int64 {
		if _, known := places[text]; !known {
			text = strings.Clone(text) // it points into the batch
			places[text], c.texts = int64(len(c.texts)), append(c.texts, text)
		}
		return places[text]
	}
	switch values := values.(type) {
	case *array.Int32:
		return func(row int) int64 { return int64(values.Value(row)) }, schemas.TypeInt64
	case *array.Int64:
		return values.Value, schemas.TypeInt64
	case *array.Float64:
		return func(row int) int64 { return int64(math.Float64bits(values.Value(row))) }, schemas.TypeFloat64
	case *array.Boolean:
		return func(row int) int64 {
			if values.Value(row) {
				return 1
			}
			return 0
		}, schemas.TypeBool
	case *array.String:
		return func(row int) int64 { return place(values.Value(row)) }, schemas.TypeString
	case *array.Dictionary:
		if texts, ok := values.Dictionary().(*array.String); ok {
			for i := range texts.Len() {
				c.texts = append(c.texts, strings.Clone(texts.Value(i)))
			}
			return func(row int) int64 { return int64(values.GetValueIndex(row)) }, schemas.TypeString
		}
	case *array.List:
		if items, ok := values.ListValues().(*array.String); ok {
			var packed []byte
			return func(row int) int64 {
				packed = packed[:0]
				for i, end := values.ValueOffsets(row); i < end; i++ {
					packed = append(append(packed, items.Value(int(i))...), 0)
				}
				return place(string(packed))
			}, schemas.TypeStringList
		}
	}
	return nil, 0
}
