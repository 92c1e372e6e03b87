package importer

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiptrace/hiptrace/schemas"
)

// maxTitleLines is how many lines may come before a CSV's header.
const maxTitleLines = 100

// header is the line of a CSV that names its columns.
type header struct {
	format    Format
	delimiter rune
	names     []string // as columnKey gives them
	line      int      // from 1
	end       int      // offset of the next line
}

// layouts tells the formats apart by a column that only they have, and lists those that they need.
var layouts = []struct {
	format Format
	sign   string
	needs  []string
}{
	{formatKernelCSV, "Kernel_Name", []string{"Start_Timestamp", "End_Timestamp"}},
	{formatV1CSV, "KernelName", []string{"BeginNs", "EndNs"}},
	{formatAPICSV, "Function", []string{"Start_Timestamp", "End_Timestamp", "Correlation_Id"}},
	{formatCopyCSV, "Direction", []string{"Start_Timestamp", "End_Timestamp"}},
	{formatAgentCSV, "Agent_Type", []string{"Node_Id"}},
}

// columnKey drops what a spreadsheet or a person may have changed in a column's name.
func columnKey(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= 'A' && r <= 'Z':
			return r + 'a' - 'A'
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9':
			return r
		}
		return -1
	}, name)
}

func newCSVReader(r io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = delimiter, -1, true
	reader.LazyQuotes = true // rocprofv3 does not escape the quotes in a name
	reader.TrimLeadingSpace = delimiter != '\t'
	return reader
}

func findHeader(text []byte) (header, error) {
	refusal := errors.New("it is none of Parquet, an Arrow stream, rocprofv3's CSV or JSON, rocprof's CSV and the PyTorch profiler's JSON")
	for line, start := 1, 0; line <= maxTitleLines && start < len(text); line++ {
		end := len(text)
		if i := bytes.IndexAny(text[start:], "\r\n"); i >= 0 {
			if end = start + i + 1; bytes.HasPrefix(text[end-1:], []byte("\r\n")) {
				end++
			}
		}
		for _, delimiter := range ",;\t|" {
			h := header{delimiter: delimiter, line: line, end: end}
			names, _ := newCSVReader(bytes.NewReader(text[start:end]), delimiter).Read()
			for _, name := range names {
				h.names = append(h.names, columnKey(name))
			}
			if err := h.recognize(); h.format != 0 {
				return h, nil
			} else if err != nil {
				refusal = err
			}
		}
		start = end
	}
	return header{}, refusal
}

func (h *header) has(name string) bool { return slices.Contains(h.names, columnKey(name)) }

// recognize sets the format. Failing that, it may know why the file is of no use.
func (h *header) recognize() (refusal error) {
	switch {
	case h.has("TotalDurationNs"):
		return errors.New("it is a profiler's table of totals; give the file with a row for each dispatch (kernel_trace.csv or results.csv)")
	case h.has("Counter_Name"):
		return errors.New("it holds rocprofv3's hardware counters; give the run's kernel_trace.csv")
	}
	for _, layout := range layouts {
		if !h.has(layout.sign) || len(h.names) < 3 {
			continue
		}
		missing := slices.DeleteFunc(slices.Clone(layout.needs), h.has)
		if len(missing) == 0 {
			h.format = layout.format
			return nil
		}
		if layout.format == formatV1CSV && h.has("grd") {
			refusal = fmt.Errorf("it is rocprof's CSV without the column %s; record with `rocprof --timestamp on`", missing[0])
		} else if refusal == nil && (len(missing) < len(layout.needs) || h.has("Agent_Id")) {
			refusal = fmt.Errorf("it looks like rocprofv3's CSV, but lacks the column %s", missing[0])
		}
	}
	if refusal == nil && h.has("Start_Timestamp") && h.has("Correlation_Id") {
		refusal = errors.New("it looks like rocprofv3's CSV, but has no Kernel_Name, Function or Direction column")
	} else if refusal == nil && h.has("BeginNs") {
		refusal = errors.New("it looks like rocprof's CSV, but lacks the column KernelName")
	}
	return refusal
}

// sheet reads the rows of a CSV. The first fault in a row or cell sticks, and ends next.
type sheet struct {
	header
	in     *rationed
	reader *csv.Reader
	row    []string
	err    error
	// text is the one column whose cells may have been split by their own quotes and commas.
	text column
	// times counts the timestamps read, and roundTimes those with only zeros after 15 digits.
	times, roundTimes, latest int64
}

// column is a place in a row, or -1 if the file lacks the column.
type column struct {
	place int
	name  string
}

// oldMacLines reads text whose lines end in a bare carriage return.
type oldMacLines struct{ io.Reader }

func (r oldMacLines) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	copy(into, bytes.ReplaceAll(into[:n], []byte("\r"), []byte("\n")))
	return n, err
}

func openSheet(in *rationed) (*sheet, error) {
	buffered := bufio.NewReaderSize(in, HeadBytes)
	head, err := buffered.Peek(HeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	s := &sheet{in: in, text: column{place: -1}}
	if s.header, err = findHeader(head); err != nil {
		return nil, err
	}
	var rows io.Reader = buffered
	if head[s.end-1] == '\r' {
		rows = oldMacLines{buffered}
	}
	for len(s.names) > 0 && s.names[len(s.names)-1] == "" {
		s.names = s.names[:len(s.names)-1]
	}
	_, err = buffered.Discard(s.end)
	s.reader = newCSVReader(rows, s.delimiter)
	return s, err
}

// column finds the first of the named columns that the file has.
func (s *sheet) column(names ...string) column {
	for _, name := range names {
		key := columnKey(name)
		if place := slices.Index(s.names, key); place >= 0 {
			if slices.Contains(s.names[place+1:], key) && s.err == nil {
				s.err = fmt.Errorf("line %d names the column %s twice; remove one", s.line, name)
			}
			return column{place, name}
		}
	}
	return column{place: -1}
}

func (s *sheet) failf(format string, args ...any) {
	if s.err == nil {
		line, _ := s.reader.FieldPos(0)
		s.err = fmt.Errorf("line %d: %s", s.line+line, fmt.Sprintf(format, args...))
	}
}

func (s *sheet) next() bool {
	for s.err == nil {
		s.in.renew()
		row, err := s.reader.Read()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				s.err = err
			}
			return false
		}
		for len(row) > len(s.names) && strings.TrimSpace(row[len(row)-1]) == "" {
			row = row[:len(row)-1]
		}
		isHeader := len(row) == len(s.names) && slices.EqualFunc(row, s.names, func(cell, name string) bool { return columnKey(cell) == name })
		if isHeader || !slices.ContainsFunc(row, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			continue
		}
		if extra, at := len(row)-len(s.names), s.text.place; extra > 0 && at >= 0 && strings.Contains(strings.Join(row[at:at+extra+1], ""), `"`) {
			row = slices.Replace(row, at, at+extra+1, row[at]+`"`+string(s.delimiter)+strings.Join(row[at+1:at+extra+1], string(s.delimiter)))
		}
		if s.row = row; len(row) == len(s.names) {
			return true
		}
		s.failf("it has %d cells, but the header has %d; if the file was cut short, remove that line or copy the file again", len(row), len(s.names))
	}
	return false
}

func (s *sheet) cell(c column) string {
	if c.place < 0 {
		return ""
	}
	return strings.TrimSpace(s.row[c.place])
}

// name reads a cell that every event has. A row without one is something else, such as totals.
func (s *sheet) name(c column) string {
	text := s.cell(c)
	if text == "" {
		s.failf("%s is empty; if the row was added to the file, as one of totals is, remove it", c.name)
	}
	return text
}

// integer reads a cell, which is null if empty or absent.
func (s *sheet) integer(c column) schemas.Int {
	text := s.cell(c)
	if text == "" {
		return schemas.Int{}
	}
	return s.parse(c, text)
}

func (s *sheet) parse(c column, text string) schemas.Int {
	value, err := parseInteger(text, s.delimiter)
	if err != nil {
		s.failf("%s is %.40q, %v", c.name, text, err)
	}
	return schemas.Some(value)
}

// agent reads an agent's number, which later layouts write as "Agent 1".
func (s *sheet) agent(c column) schemas.Int {
	text := s.cell(c)
	if text == "" {
		return schemas.Int{}
	}
	return s.parse(c, text[strings.LastIndexByte(text, ' ')+1:])
}

// spreadsheetLimit is the least number that has more digits than a spreadsheet keeps.
const spreadsheetLimit = 1e15

func (s *sheet) time(c column) int64 {
	value := s.parse(c, s.cell(c)).Value
	unit := int64(1)
	for value/unit >= spreadsheetLimit {
		unit *= 10
	}
	if s.times++; unit > 1 && value%unit == 0 {
		s.roundTimes++
	}
	s.latest = max(s.latest, value)
	return value
}

var (
	wholeNumber = regexp.MustCompile(`^(\d+)[.,]0*$`)
	groupedBy   = regexp.MustCompile(`^\d{1,3}((,\d{3})+(\.0+)?|(\.\d{3})+(,0+)?|([ '’\x{a0}\x{202f}]\d{3})+([.,]0+)?)$`)
	scientific  = regexp.MustCompile(`^(\d)(?:[.,](\d+))?[eE]\+?(\d{1,2})$`)
	notDigits   = regexp.MustCompile(`\D`)
)

const useTheOriginal = "use the profiler's own file, or import the column as text in the spreadsheet"

// parseInteger reads a count or a time as a spreadsheet may have rewritten it, if nothing was lost.
func parseInteger(text string, delimiter rune) (int64, error) {
	if value, err := strconv.ParseInt(text, 10, 64); err == nil {
		return value, nil
	}
	digits := strings.Trim(strings.TrimPrefix(text, "="), `'"`)
	whole, grouped := wholeNumber.FindStringSubmatch(digits), groupedBy.FindStringSubmatch(digits)
	switch power := scientific.FindStringSubmatch(digits); {
	case whole != nil && grouped != nil && (delimiter != ',' || strings.Contains(digits, ".")):
		return 0, errors.New("which may have decimals or a thousands separator; save the numbers without either")
	case grouped != nil:
		digits = notDigits.ReplaceAllString(strings.TrimSuffix(digits, grouped[3]+grouped[5]+grouped[7]), "")
	case whole != nil:
		digits = whole[1]
	case power != nil:
		exponent, _ := strconv.Atoi(power[3])
		if len(power[2]) < exponent {
			return 0, errors.New("which a spreadsheet has rounded, so the digits that matter are gone; " + useTheOriginal)
		}
		digits = power[1] + power[2][:exponent] + strings.TrimRight(power[2][exponent:], "0")
		if len(digits) > exponent+1 {
			digits = ""
		}
	}
	value, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return 0, errors.New("which is not a whole number that fits in 64 bits")
	}
	return value, nil
}
