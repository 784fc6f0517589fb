package archive

import (
	"encoding/binary"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// restorer rebuilds the saved objects.
type restorer struct {
	*reader
	t       *vm.Thread
	classes []*class.Class
	handles []vm.Handle // by reference
}

// restore readies the library and the linker to use an archive. It reports false, having changed
// nothing that matters, if this run cannot.
func restore(t *vm.Thread, in *reader) (restored bool, err error) {
	defer t.Release(t.Mark())
	r := &restorer{reader: in, t: t, classes: make([]*class.Class, in.number()), handles: []vm.Handle{0}}
	for i := range r.classes {
		if r.classes[i], err = t.Resolver.Load(t, t.Boot.Loader, strings.Clone(r.text())); err != nil {
			return false, err
		}
	}
	if ok, err := r.findConstants(); !ok || isTooLate(t) {
		return false, err
	}
	if err := r.makeObjects(); err != nil {
		return false, err
	}
	if err := r.setHolders(); err != nil {
		return false, err
	}
	if err := r.defineModules(); err != nil {
		return false, err
	}
	for _, c := range r.classes {
		if err := t.Initialize(c); err != nil {
			return false, err
		}
	}
	return true, nil
}

// isTooLate reports whether the library has already made its own class loaders.
func isTooLate(t *vm.Thread) bool {
	for _, row := range library.FilledFromArchive {
		if c := t.Loaded(row); c != nil && c.State.Load() >= class.Initializing {
			return true
		}
	}
	return false
}

func (r *restorer) handle() vm.Handle { return r.handles[r.number()] }

// findConstants also gives each the identity hash under which the saved tables hold it.
func (r *restorer) findConstants() (ok bool, err error) {
	for range r.number() {
		c, field, hash := r.classes[r.number()], r.text(), r.number()
		constant := heap.MirrorOf(c)
		if field != "" {
			if err := r.t.Initialize(c); err != nil {
				return false, err
			}
			constant = heap.MirrorOf(c).GetRef(mem.Size(c.DeclaredField(field, "").Offset))
		}
		if word := constant.HashWord(); hash != 0 && !word.CompareAndSwap(0, hash) && word.Load() != hash {
			return false, nil
		}
		r.handles = append(r.handles, r.t.Handle(constant))
	}
	return true, nil
}

// makeObjects allocates every object with null references, and then links them.
func (r *restorer) makeObjects() error {
	t, count := r.t, r.number()
	first, images := len(r.handles), *r.reader
	r.handles = append(make([]vm.Handle, 0, first+int(count)), r.handles...)
	for range count {
		image := r.bytes()
		a, err := t.Reserve(mem.Size(len(image)))
		if err != nil {
			return err
		}
		c := r.classes[binary.LittleEndian.Uint32(image)&^internedBit]
		object := heap.Format(a, c)
		copy(mem.Bytes(a.Plus(heap.HashOffset), mem.Size(len(image))-heap.HashOffset), image[heap.HashOffset:])
		eachReference(c, object, func(offset mem.Size) { heap.Set[heap.Ref](object, offset, 0) })
		r.handles = append(r.handles, t.Handle(object))
	}
	// The interned strings go first, because some give way to ones that this run already has.
	for _, interned := range [...]bool{true, false} {
		in := images
		for i := first; i < len(r.handles); i++ {
			image, object := in.bytes(), r.handles[i].Ref()
			if (binary.LittleEndian.Uint32(image)&internedBit != 0) != interned {
				continue
			}
			eachReference(object.Class(), object, func(offset mem.Size) {
				object.SetRef(offset, r.handles[binary.LittleEndian.Uint32(image[offset:])].Ref())
			})
			if interned {
				r.handles[i] = t.Handle(t.InternString(object))
			}
		}
	}
	return nil
}

func (r *restorer) setHolders() error {
	t, layer, loaders := r.t, r.handle(), r.handle()
	holder, err := t.Allocate(library.ArchivedBootLayer)
	if err != nil {
		return err
	}
	t.SetRef(holder, library.ArchivedBootLayerContent, layer.Ref())
	t.SetRef(heap.MirrorOf(holder.Class()), library.ArchivedBootLayerHolder, holder)
	c, err := t.InitializedClass(library.ArchivedClassLoaders)
	if err == nil {
		t.SetRef(heap.MirrorOf(c), library.ArchivedClassLoadersHolder, loaders.Ref())
	}
	return err
}

func (r *restorer) defineModules() error {
	t, linker := r.t, loader.Of(r.t)
	var names, exported []string
	for range r.number() {
		d := loader.ModuleDefinition{Object: r.handle(), Open: r.flag(), Version: r.text(), Location: r.text()}
		names, exported = names[:0], exported[:0]
		for range r.number() {
			if names = append(names, r.text()); r.flag() {
				exported = append(exported, names[len(names)-1])
			}
		}
		d.Packages = names
		if err := linker.DefineModule(t, d); err != nil {
			return err
		}
		for _, name := range exported {
			p, err := linker.PackageIn(t, linker.ModuleOf(d.Object.Ref()), name)
			if err != nil {
				return err
			}
			p.Exported.Store(true)
		}
	}
	module := func() *class.Module {
		if object := r.handle().Ref(); object != 0 {
			return linker.ModuleOf(object)
		}
		return nil
	}
	for range r.number() {
		linker.AddReads(module(), module())
	}
	for range r.number() {
		p, err := linker.PackageIn(t, module(), r.text())
		if err != nil {
			return err
		}
		linker.AddExport(p, module())
	}
	return nil
}
