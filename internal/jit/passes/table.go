package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// table holds a T for each value, at first the zero one. It grows with the function.
type table[T any] []T

func newTable[T any](f *ir.Func) table[T] {
	return make(table[T], f.ValueCount(), f.ValueCount()+f.ValueCount()/8+16)
}

// reset empties a table, and keeps its memory.
func (t *table[T]) reset(f *ir.Func) { *t = zeroed(*t, f.ValueCount()) }

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func (t table[T]) get(v *ir.Value) (entry T) {
	if int(v.ID) < len(t) {
		return t[v.ID]
	}
	return entry
}

func (t *table[T]) set(v *ir.Value, entry T) {
	if missing := int(v.ID) + 1 - len(*t); missing > 0 {
		*t = append(*t, make([]T, missing)...)
	}
	(*t)[v.ID] = entry
}
