package tracefile

import (
	"io"

	"github.com/parquet-go/parquet-go/format"
)

// CheckPages refuses a column chunk whose pages state impossible sizes. Whoever reads pages through
// File.Parquet calls it first.
func CheckPages(data io.ReaderAt, chunk *format.ColumnMetaData) error {
	return (&File{Data: data}).checkPages(chunk)
}
