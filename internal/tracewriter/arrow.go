package tracewriter

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/hiptrace/hiptrace/schemas"
)

const (
	// batchRows bounds a record batch, in which every column has a slot for every row.
	batchRows = 1 << 14
	// endOfStream is a continuation marker and a message of no length.
	endOfStream = "\xff\xff\xff\xff\x00\x00\x00\x00"
)

// ArrowStream writes a trace in Arrow's IPC stream format. The schema carries the metadata as it
// was at the start, and a last batch of no rows carries the final metadata.
type ArrowStream struct {
	*buffer
	out     sink
	pending *bufio.Writer
	schema  *arrow.Schema
	ipc     *ipc.Writer
}

// NewArrowStream returns a writer to w, which continues a stream that holds the earlier segments.
func NewArrowStream(w io.Writer, first *schemas.Metadata, earlier []Segment) *ArrowStream {
	s := &ArrowStream{buffer: newBuffer(), out: resume(w, earlier)}
	s.pending = bufio.NewWriterSize(&s.out, 256<<10)
	fields := make([]arrow.Field, len(s.columns))
	for i, c := range s.columns {
		fields[i] = arrow.Field{Name: c.Name, Type: arrowType(c), Nullable: !c.Required}
	}
	keys, values, err := keyValues(first)
	metadata := arrow.NewMetadata(keys, values)
	s.schema, s.out.err = arrow.NewSchema(fields, &metadata), err
	s.ipc = ipc.NewWriterWithPayloadWriter(&messages{w: s.pending, skipSchema: s.out.offset > 0},
		ipc.WithSchema(s.schema), ipc.WithZstd(), ipc.WithZstdLevel(1), ipc.WithCompressConcurrency(1))
	return s
}

// messages passes on IPC messages, except the schema of a stream that already has one.
type messages struct {
	w          io.Writer
	skipSchema bool
}

func (*messages) Start() error { return nil }
func (*messages) Close() error { return nil }

func (m *messages) WritePayload(payload ipc.Payload) error {
	if m.skipSchema {
		m.skipSchema = false
		return nil
	}
	_, err := payload.WritePayload(m.w)
	return err
}

func dictionaryType() arrow.DataType {
	return &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int32, ValueType: arrow.BinaryTypes.String}
}

func arrowType(c *column) arrow.DataType {
	switch c.Type {
	case schemas.TypeInt32:
		return arrow.PrimitiveTypes.Int32
	case schemas.TypeInt64:
		return arrow.PrimitiveTypes.Int64
	case schemas.TypeBool:
		return arrow.FixedWidthTypes.Boolean
	case schemas.TypeFloat64:
		return arrow.PrimitiveTypes.Float64
	case schemas.TypeString:
		return dictionaryType()
	default:
		return arrow.ListOf(arrow.BinaryTypes.String)
	}
}

// Flush writes the buffered rows as one or more record batches.
func (s *ArrowStream) Flush() (Segment, error) {
	defer s.reset()
	if len(s.rows) > 0 {
		s.writeBatches(arrow.Metadata{})
	}
	if s.out.err != nil {
		return Segment{}, s.out.err
	}
	return Segment{End: s.out.offset, Rows: int64(len(s.rows))}, nil
}

// Finish flushes, and writes the final metadata and the end of the stream.
func (s *ArrowStream) Finish(metadata *schemas.Metadata) error {
	if _, err := s.Flush(); err != nil {
		return err
	}
	keys, values, err := keyValues(metadata)
	if err != nil {
		return err
	}
	s.writeBatches(arrow.NewMetadata(keys, values))
	_, err = s.out.Write([]byte(endOfStream))
	return err
}

func (s *ArrowStream) writeBatches(metadata arrow.Metadata) {
	sources := make([]arraySource, len(s.columns))
	for i, c := range s.columns {
		sources[i] = s.source(c)
	}
	for from := 0; s.out.err == nil; from += batchRows {
		to := min(from+batchRows, len(s.rows))
		arrays := make([]arrow.Array, len(sources))
		for i, source := range sources {
			arrays[i] = source(from, to)
		}
		batch := array.NewRecordBatchWithMetadata(s.schema, arrays, int64(to-from), metadata)
		if s.out.err = s.ipc.Write(batch); to == len(s.rows) {
			break
		}
	}
	if s.out.err == nil {
		s.out.err = s.pending.Flush()
	}
}

// arraySource gives a column's values for successive spans of the buffered rows.
type arraySource func(from, to int) arrow.Array

func (s *ArrowStream) source(c *column) arraySource {
	if c.PerRow {
		c.pad(len(s.rows))
		if c.list != nil {
			return rowListSource(c)
		}
		values := c.values
		return func(from, to int) arrow.Array {
			numbers := newFixed(arrowType(c), to-from)
			for i, present := range c.present[from:to] {
				if present == 1 || c.Required {
					numbers.set(i, values[0])
					values = values[1:]
				}
			}
			return numbers.array()
		}
	}

	shared := s.share(c)
	switch c.Type {
	case schemas.TypeStringList:
		return func(from, to int) arrow.Array {
			return buildLists(to-from, func(i int, items *array.StringBuilder) {
				for _, code := range shared.items[s.rows[from+i]] {
					items.Append(shared.texts.values[code])
				}
			})
		}
	case schemas.TypeString:
		builder := array.NewStringBuilder(memory.DefaultAllocator)
		builder.AppendValues(shared.texts.values, nil)
		texts := builder.NewArray()
		return func(from, to int) arrow.Array {
			indexes := newFixed(arrow.PrimitiveTypes.Int32, to-from)
			for i, place := range s.rows[from:to] {
				if code := shared.codes[place]; code != null {
					indexes.set(i, int64(code))
				}
			}
			return array.NewDictionaryArray(dictionaryType(), indexes.array(), texts)
		}
	default:
		return func(from, to int) arrow.Array {
			numbers := newFixed(arrowType(c), to-from)
			for i, place := range s.rows[from:to] {
				if code := shared.codes[place]; code != null {
					numbers.set(i, shared.numbers.values[code])
				}
			}
			return numbers.array()
		}
	}
}

func rowListSource(c *column) arraySource {
	start, ends := int64(0), c.values
	return func(from, to int) arrow.Array {
		return buildLists(to-from, func(i int, items *array.StringBuilder) {
			if c.present[from+i] == 1 {
				items.AppendValues(schemas.List(c.text[start:ends[0]]).Items(), nil)
				start, ends = ends[0], ends[1:]
			}
		})
	}
}

// buildLists makes an array of lists, in which a row that gets no items is null.
func buildLists(rows int, addItems func(row int, items *array.StringBuilder)) arrow.Array {
	items := array.NewStringBuilder(memory.DefaultAllocator)
	valid, offsets, nulls := make([]byte, (rows+7)/8), make([]int32, rows+1), 0
	for i := range rows {
		addItems(i, items)
		if offsets[i+1] = int32(items.Len()); offsets[i+1] > offsets[i] {
			bitutil.SetBit(valid, i)
		} else {
			nulls++
		}
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(valid), memory.NewBufferBytes(arrow.GetBytes(offsets))}
	children := []arrow.ArrayData{items.NewArray().Data()}
	return array.MakeFromData(array.NewData(arrow.ListOf(arrow.BinaryTypes.String), rows, buffers, children, nulls, 0))
}

// fixed builds an array of any fixed-width type from the values' bits. Rows start out null.
type fixed struct {
	dataType          arrow.DataType
	bits, rows, nulls int
	valid, data       []byte
}

func newFixed(dataType arrow.DataType, rows int) *fixed {
	bits := dataType.(arrow.FixedWidthDataType).BitWidth()
	return &fixed{
		dataType: dataType, bits: bits, rows: rows, nulls: rows,
		valid: make([]byte, (rows+7)/8), data: make([]byte, (rows*bits+7)/8),
	}
}

func (f *fixed) set(row int, value int64) {
	f.nulls--
	bitutil.SetBit(f.valid, row)
	switch f.bits {
	case 64:
		binary.LittleEndian.PutUint64(f.data[8*row:], uint64(value))
	case 32:
		binary.LittleEndian.PutUint32(f.data[4*row:], uint32(value))
	default:
		bitutil.SetBitTo(f.data, row, value != 0)
	}
}

func (f *fixed) array() arrow.Array {
	buffers := []*memory.Buffer{memory.NewBufferBytes(f.valid), memory.NewBufferBytes(f.data)}
	return array.MakeFromData(array.NewData(f.dataType, f.rows, buffers, nil, f.nulls, 0))
}
