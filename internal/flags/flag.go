package flags

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/mem"
)

// kind is the type of a flag's value.
type kind int

const (
	boolean   kind = iota // *bool
	integer               // *int
	size                  // *mem.Size
	kibibytes             // *mem.Size, given in units of 1024 bytes
	decimal               // *float64
	text                  // *string
)

func (k kind) String() string {
	return [...]string{"bool", "int", "size", "KiB", "double", "string"}[k]
}

// flag is one -XX flag.
type flag struct {
	name string
	kind kind
	// value is the default. For a flag without a field it is the value, if any, that
	// describes what Lungo does anyway, and that therefore draws no warning.
	value     string
	min, max  int64              // the range of a number, unless max is 0
	field     func(*Options) any // points to where the value goes; nil if the flag has no effect
	help      string
	writeable bool // a running program may change it
}

var (
	errMalformed = errors.New("malformed value")
	errRange     = errors.New("is outside the allowed range")
)

func lookUp(name string) *flag {
	for i := range table {
		if table[i].name == name {
			return &table[i]
		}
	}
	return nil
}

// assign checks a value and stores it through the pointer, unless that is nil.
func (f *flag) assign(to any, value string) error {
	var whole int64
	var number float64
	var err error
	switch f.kind {
	case integer, size, kibibytes:
		whole, err = parseScaled(value)
		number = float64(whole)
	case decimal:
		number, err = strconv.ParseFloat(value, 64)
	case boolean, text:
	}
	if err != nil || math.IsNaN(number) || number < 0 && f.kind == size {
		return errMalformed
	}
	if f.max != 0 && (number < float64(f.min) || number > float64(f.max)) {
		return fmt.Errorf("%s %s=%s %w [ %d ... %d ]", f.kind, f.name, value, errRange, f.min, f.max)
	}
	switch to := to.(type) {
	case *bool:
		*to = value == "true"
	case *int:
		*to = int(whole)
	case *mem.Size:
		*to = mem.Size(whole) * f.unit()
	case *float64:
		*to = number
	case *string:
		*to = value
	}
	return nil
}

func (f *flag) unit() mem.Size {
	if f.kind == kibibytes {
		return mem.KiB
	}
	return 1
}

// current formats the value that the flag has in o.
func (f *flag) current(o *Options) string {
	switch value := f.field(o).(type) {
	case *bool:
		return strconv.FormatBool(*value)
	case *int:
		return strconv.Itoa(*value)
	case *mem.Size:
		return fmt.Sprint(uint64(*value / f.unit()))
	case *float64:
		return fmt.Sprintf("%f", *value)
	case *string:
		return *value
	default:
		panic(fmt.Sprintf("flag %s has a field of type %T", f.name, value))
	}
}

// parseScaled reads a decimal or 0x number, which may end in k, m, g or t.
func parseScaled(s string) (int64, error) {
	shift, base := 0, 10
	if s != "" {
		if i := strings.IndexByte("kmgt", s[len(s)-1]|0x20); i >= 0 {
			s, shift = s[:len(s)-1], 10*(i+1)
		}
	}
	if len(s) > 2 && strings.EqualFold(s[:2], "0x") {
		s, base = s[2:], 16
	}
	n, err := strconv.ParseInt(s, base, 64)
	if err != nil || n<<shift>>shift != n || strings.HasPrefix(s, "+") {
		return 0, errMalformed
	}
	return n << shift, nil
}
