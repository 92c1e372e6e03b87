package join

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiptrace/hiptrace/schemas"
)

// selection is what the user chose to record. Every call is followed all the same, since a row that
// is kept may need one that is not.
type selection struct {
	kinds          []string
	kernel, within *regexp.Regexp
	// from and until bound a row's start, on CLOCK_BOOTTIME.
	from, until int64
	description string
}

// newSelection ignores a setting that it cannot use: too much is better recorded than too little.
func (j *Joiner) newSelection() *selection {
	s := &selection{from: math.MinInt64, until: math.MaxInt64}
	var used []string
	setting := func(name string, use func(value string) error) {
		value := j.Properties[name]
		if value == "" {
			return
		}
		if err := use(value); err != nil {
			j.Warn(fmt.Sprintf("%s=%s is ignored: %v", name, value, err))
			return
		}
		used = append(used, name+"="+value)
	}
	setting("HIPTRACE_KINDS", func(value string) (err error) { s.kinds, err = ParseKinds(value); return err })
	setting("HIPTRACE_KERNEL", func(value string) (err error) { s.kernel, err = regexp.Compile(value); return err })
	setting("HIPTRACE_RANGE", func(value string) (err error) { s.within, err = regexp.Compile(value); return err })
	start := j.number("start_boot_ns")
	setting("HIPTRACE_DELAY", func(value string) error {
		delay, err := ParseDuration(value)
		if start += int64(delay); delay > 0 {
			s.from = start
		}
		return err
	})
	setting("HIPTRACE_DURATION", func(value string) error {
		duration, err := ParseDuration(value)
		if duration > 0 {
			s.until = start + int64(duration)
		}
		return err
	})
	s.description = strings.Join(used, ", ")
	return s
}

// ParseKinds reads a comma-separated list of values of the kind column.
func ParseKinds(list string) ([]string, error) {
	kinds := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ' ' })
	for _, kind := range kinds {
		if !slices.Contains(schemas.Kinds(), kind) {
			return nil, fmt.Errorf("%q is no kind of event; choose from %s", kind, strings.Join(schemas.Kinds(), ", "))
		}
	}
	return kinds, nil
}

// ParseDuration reads "500ms", "2m" and the like, or a bare number of seconds.
func ParseDuration(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 || duration > 10*365*24*time.Hour {
		return 0, fmt.Errorf("%q is no length of time; write it like 500ms, 30s or 2m", text)
	}
	return duration, nil
}

func (s *selection) isWithin(ranges schemas.List) bool {
	return s.within == nil || slices.ContainsFunc(ranges.Items(), s.within.MatchString)
}

// keeps decides for all rows with this descriptor. launchedWithin is set for the children of a graph
// whose launch was in a chosen range.
func (s *selection) keeps(d *schemas.Descriptor, launchedWithin bool) bool {
	if len(s.kinds) > 0 && !slices.Contains(s.kinds, d.Kind) {
		return false
	}
	isKernel := d.Kind == schemas.KindKernel || d.Symbol != ""
	if s.kernel != nil && isKernel && !s.kernel.MatchString(d.Name) && !s.kernel.MatchString(d.Symbol) {
		return false
	}
	return launchedWithin || s.isWithin(d.Range) || (d.Kind == schemas.KindRange && s.within.MatchString(d.Name))
}
