package vm

import (
	"fmt"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// known holds what the rows of package library have resolved to.
type known struct {
	classes []atomic.Pointer[class.Class]
	offsets []atomic.Uint32
	methods []atomic.Pointer[class.Method]
}

func newKnown() known {
	classes, fields, methods := library.Counts()
	return known{
		classes: make([]atomic.Pointer[class.Class], classes),
		offsets: make([]atomic.Uint32, fields),
		methods: make([]atomic.Pointer[class.Method], methods),
	}
}

// Loaded returns a library class if it has been loaded, and otherwise nil.
func (v *VM) Loaded(row *library.Class) *class.Class {
	c := v.known.classes[row.ID].Load()
	if c == nil {
		c = v.Resolver.FindLoaded(v.Boot.Loader, row.Name)
		v.known.classes[row.ID].CompareAndSwap(nil, c)
	}
	return c
}

// IsA reports whether r is an instance of a library class.
func (v *VM) IsA(r heap.Ref, row *library.Class) bool {
	c := v.Loaded(row)
	return c != nil && r.IsInstanceOf(c)
}

// Class loads a library class.
func (t *Thread) Class(row *library.Class) (*class.Class, error) {
	if c := t.Loaded(row); c != nil {
		return c, nil
	}
	return t.Resolver.Load(t, t.Boot.Loader, row.Name)
}

// InitializedClass loads and initializes a library class.
func (t *Thread) InitializedClass(row *library.Class) (*class.Class, error) {
	c, err := t.Class(row)
	if err != nil {
		return nil, err
	}
	return c, t.Initialize(c)
}

// Initialize initializes c if need be.
func (t *Thread) Initialize(c *class.Class) error {
	if c.IsInitialized() {
		return nil
	}
	return t.Resolver.Initialize(t, c)
}

// Allocate returns an instance of a library class on which no constructor has run.
func (t *Thread) Allocate(row *library.Class) (heap.Ref, error) {
	c, err := t.InitializedClass(row)
	if err != nil {
		return 0, err
	}
	return t.NewInstance(c)
}

// Method returns a library method, with its class initialized.
func (t *Thread) Method(row *library.Method) (*class.Method, error) {
	m := t.known.methods[row.ID].Load()
	if m == nil {
		c, err := t.Class(row.Class)
		if err != nil {
			return nil, err
		}
		name, descriptor := row.SignatureIn(t.JDK.Release)
		if m = c.DeclaredMethod(name, descriptor); m == nil {
			panic(fmt.Sprintf("this JDK has no method %s.%s%s", c.Name, name, descriptor))
		}
		t.known.methods[row.ID].Store(m)
	}
	return m, t.Initialize(m.Class)
}

// HasField reports whether this release has a library field.
func (v *VM) HasField(row *library.Field) bool { return row.NameIn(v.JDK.Release) != "" }

// HasMethod reports whether this release has a library method.
func (v *VM) HasMethod(row *library.Method) bool {
	name, _ := row.SignatureIn(v.JDK.Release)
	return name != ""
}

// Offset returns the offset of a field of a library class that has been loaded.
// That of a static field counts from the class's mirror.
func (v *VM) Offset(row *library.Field) mem.Size {
	if offset := v.known.offsets[row.ID].Load(); offset != 0 {
		return mem.Size(offset)
	}
	return v.findOffset(row)
}

func (v *VM) findOffset(row *library.Field) mem.Size {
	name := row.NameIn(v.JDK.Release)
	if c := v.Loaded(row.Class); c != nil {
		if f := c.DeclaredField(name, ""); f != nil {
			v.known.offsets[row.ID].Store(f.Offset)
			return mem.Size(f.Offset)
		}
	}
	panic(fmt.Sprintf("field %s.%s is not loaded, or not in this JDK", row.Class.Name, name))
}

// GetRef reads a library field.
func (v *VM) GetRef(r heap.Ref, f *library.Field) heap.Ref { return r.GetRef(v.Offset(f)) }

// SetRef writes a library field.
func (v *VM) SetRef(r heap.Ref, f *library.Field, x heap.Ref) { r.SetField(v.Offset(f), x) }

// GetInt reads a library field.
func (v *VM) GetInt(r heap.Ref, f *library.Field) int32 { return heap.Get[int32](r, v.Offset(f)) }

// SetInt writes a library field.
func (v *VM) SetInt(r heap.Ref, f *library.Field, x int32) { heap.Set(r, v.Offset(f), x) }

// GetLong reads a library field.
func (v *VM) GetLong(r heap.Ref, f *library.Field) int64 { return heap.Get[int64](r, v.Offset(f)) }

// SetLong writes a library field.
func (v *VM) SetLong(r heap.Ref, f *library.Field, x int64) { heap.Set(r, v.Offset(f), x) }

// GetBool reads a library field.
func (v *VM) GetBool(r heap.Ref, f *library.Field) bool { return heap.Get[bool](r, v.Offset(f)) }

// SetBool writes a library field.
func (v *VM) SetBool(r heap.Ref, f *library.Field, x bool) { heap.Set(r, v.Offset(f), x) }
