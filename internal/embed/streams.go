package embed

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// redirectStreams connects System.in, out and err to the host's reader and writers.
func (g *guest) redirectStreams() error {
	c, x := &g.e.config, script{g: g}
	var writing sync.Mutex // the two writers may be one
	for setter, w := range map[string]io.Writer{"setOut": c.Stdout, "setErr": c.Stderr} {
		if w == nil {
			w = io.Discard
		}
		write := func(data []byte) (int, error) {
			writing.Lock()
			defer writing.Unlock()
			return w.Write(data)
		}
		stream, err := g.implementNamed("java.io.OutputStream", map[string]any{
			"write(byte[], int, int)": g.scope.transfer(write, false),
			"write(int)": func(b int32) error {
				_, err := write([]byte{byte(b)})
				return ioException(err)
			},
		})
		if err != nil {
			return err
		}
		x.static("java.lang.System", setter, x.static("java.io.PrintStream", "new(OutputStream, boolean, String)", stream, true, "UTF-8"))
	}
	r := cmp.Or[io.Reader](c.Stdin, strings.NewReader(""))
	stream, err := g.implementNamed("java.io.InputStream", map[string]any{
		"read(byte[], int, int)": g.scope.transfer(func(data []byte) (int, error) { return io.ReadAtLeast(r, data, min(len(data), 1)) }, true),
	})
	if err != nil {
		return err
	}
	x.static("java.lang.System", "setIn", x.static("java.io.BufferedInputStream", "new", stream))
	return x.end()
}

// transfer returns the code of a stream's read or write of a part of an array. Only that part is copied.
func (s *Scope) transfer(move func([]byte) (int, error), reads bool) vm.NativeFunc {
	return func(t *vm.Thread, slots []uint64) (uint64, error) {
		array, start, length := vm.SlotHandle(&slots[1]), int32(slots[2]), int32(slots[3])
		switch {
		case array.IsNull():
			return 0, t.Throw(library.NullPointerException, "")
		case start < 0 || length < 0 || length > array.Len()-start:
			return 0, t.Throw(library.IndexOutOfBoundsException, "")
		}
		return s.serve(t, func(g *guest) (uint64, error) {
			data, n := make([]byte, length), 0
			copy(data, heap.Elements[byte](array.Ref())[start:])
			err := g.inGo(func() (err error) {
				if n, err = move(data); reads && errors.Is(err, io.EOF) {
					n, err = -1, nil
				}
				return ioException(err)
			})
			if reads && n > 0 {
				copy(heap.Elements[byte](array.Ref())[start:], data[:n])
			}
			return uint64(n), err
		})
	}
}

func ioException(err error) error {
	if err == nil {
		return nil
	}
	return &Exception{Class: "java.io.IOException", Message: err.Error(), Cause: err}
}
