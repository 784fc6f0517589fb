package process

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/lungo-vm/lungo/internal/diag/perfdata"
)

// Counters is the content of a perf-data file.
type Counters struct {
	Numbers map[string]int64
	Texts   map[string]string
}

// largestCounters is the limit of HotSpot's PerfDataMemorySize.
const largestCounters = 2 << 20

// Counters reads the VM's perf-data file.
func (v *VM) Counters() (Counters, error) {
	file, err := perfdata.Open(v.PID)
	if err != nil {
		return Counters{}, fmt.Errorf("process %d publishes no counters (is -XX:-UsePerfData set?): %w", v.PID, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestCounters))
	if err != nil {
		return Counters{}, err
	}
	return parseCounters(data)
}

func parseCounters(data []byte) (Counters, error) {
	const prologueSize, headerSize = 32, 20
	if len(data) < prologueSize || !bytes.HasPrefix(data, []byte("\xca\xfe\xc0\xc0\x01\x02")) {
		return Counters{}, errors.New("the perf-data file is not little-endian data of version 2")
	}
	word := func(b []byte, at int) int { return int(binary.LittleEndian.Uint32(b[at:])) }
	text := func(b []byte) string {
		b, _, _ = bytes.Cut(b, []byte{0})
		return string(b)
	}
	c := Counters{map[string]int64{}, map[string]string{}}
	at := word(data, 24)
	for range word(data, 28) {
		if at+headerSize > len(data) {
			return Counters{}, fmt.Errorf("the perf-data file ends within the entry at %d", at)
		}
		size, name, kind, value := word(data, at), word(data, at+4), data[at+12], word(data, at+16)
		if size < headerSize || at+size > len(data) || name > size || value > size {
			return Counters{}, fmt.Errorf("the perf-data file has a damaged entry at %d", at)
		}
		switch entry := data[at : at+size]; {
		case kind == 'J' && value+8 <= size:
			c.Numbers[text(entry[name:])] = int64(binary.LittleEndian.Uint64(entry[value:]))
		case kind == 'B':
			c.Texts[text(entry[name:])] = text(entry[value:])
		}
		at += size
	}
	return c, nil
}

// nanoseconds returns a counter of clock ticks as a time.
func (c Counters) nanoseconds(name string) int64 {
	return int64(float64(c.Numbers[name]) * (1e9 / float64(max(c.Numbers["sun.os.hrt.frequency"], 1))))
}
