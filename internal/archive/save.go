package archive

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// saver walks the objects to be saved. It reaches no safepoint, so it can hold Refs.
type saver struct {
	t         *vm.Thread
	owners    map[heap.Ref]*class.Field // the constants of the library
	index     map[heap.Ref]int          // into constants or objects
	constants []heap.Ref
	objects   []heap.Ref
	classes   []*class.Class
	classAt   map[*class.Class]uint32
	refused   bool
}

// save returns the archive of the boot layer that has just been built, or nil if it cannot have one.
func save(t *vm.Thread) []byte {
	s := &saver{t: t, owners: constantsOf(t), index: map[heap.Ref]int{}, classAt: map[*class.Class]uint32{}}
	layer := t.GetRef(heap.MirrorOf(t.Loaded(library.System)), library.SystemBootLayer)
	loaders := t.GetRef(heap.MirrorOf(t.Loaded(library.ArchivedClassLoaders)), library.ArchivedClassLoadersHolder)
	s.reach(layer)
	s.reach(loaders)
	for i := 0; i < len(s.objects); i++ { //nolint:intrange // The list grows.
		s.eachKept(s.objects[i], func(offset mem.Size) { s.reach(s.objects[i].GetRef(offset)) })
	}
	var body, head writer
	s.writeConstants(&body)
	s.writeObjects(&body)
	body.number(s.reference(layer))
	body.number(s.reference(loaders))
	s.writeModules(&body)
	if s.refused {
		return nil
	}
	head.number(t.HashState)
	head.count(len(s.classes))
	for _, c := range s.classes {
		head.text(c.Name)
	}
	return append(head.data, body.data...)
}

// constantsOf finds the objects that static final or stable fields hold, other than those that the library
// takes from the archive. Strings and numbers go by their content instead: the 1 in a module's version is
// also a constant of a class that must not be initialized before the holders are set.
func constantsOf(t *vm.Thread) map[heap.Ref]*class.Field {
	owners := map[heap.Ref]*class.Field{}
	each := func(c *class.Class, visit func(heap.Ref, *class.Field)) {
		for i := range c.Fields {
			if f := &c.Fields[i]; c.IsInitialized() && f.IsStatic() && f.Kind == classfile.Reference && (f.Access.Is(classfile.Final) || f.IsStable()) {
				visit(heap.MirrorOf(c).GetRef(mem.Size(f.Offset)), f)
			}
		}
	}
	for c := range loader.Of(t).Classes() {
		each(c, func(r heap.Ref, f *class.Field) {
			if r != 0 && !t.IsA(r, library.String) && !t.IsA(r, library.Number) && owners[r] == nil {
				owners[r] = f
			}
		})
	}
	for _, row := range library.FilledFromArchive {
		each(t.Loaded(row), func(r heap.Ref, _ *class.Field) { delete(owners, r) })
	}
	return owners
}

func (s *saver) isConstant(r heap.Ref) bool {
	return s.owners[r] != nil || r.Class().Shape == class.MirrorObject
}

func (s *saver) reach(r heap.Ref) {
	if _, seen := s.index[r]; seen || r == 0 {
		return
	}
	if s.isConstant(r) {
		s.index[r], s.constants = len(s.constants), append(s.constants, r)
		return
	}
	c := r.Class()
	s.refused = s.refused || c.Shape.IsReference() || c.Flags&class.HasFinalizer != 0 || s.t.IsA(r, library.Thread)
	s.index[r], s.objects = len(s.objects), append(s.objects, r)
}

// eachKept visits the offsets of those references of an object that are saved.
func (s *saver) eachKept(r heap.Ref, visit func(offset mem.Size)) {
	eachReference(r.Class(), r, func(offset mem.Size) {
		dropped := func(f *library.Field) bool { return s.t.IsA(r, f.Class) && s.t.Offset(f) == offset }
		if r.Class().Shape != class.LoaderObject || !slices.ContainsFunc(library.SetInEachRun, dropped) {
			visit(offset)
		}
	})
}

func (s *saver) reference(r heap.Ref) uint32 {
	i, reached := s.index[r]
	switch {
	case !reached:
		s.refused = s.refused || r != 0
		return 0
	case s.isConstant(r):
		return uint32(1 + i)
	}
	return uint32(1 + len(s.constants) + i)
}

func (s *saver) class(c *class.Class) uint32 {
	at, ok := s.classAt[c]
	if !ok {
		s.refused = s.refused || c.Loader.ID != 0 || c.Element().Flags&class.Hidden != 0 || c.IsPrimitive()
		at, s.classAt[c], s.classes = uint32(len(s.classes)), uint32(len(s.classes)), append(s.classes, c)
	}
	return at
}

func (s *saver) writeConstants(w *writer) {
	w.count(len(s.constants))
	for _, r := range s.constants {
		if f := s.owners[r]; f != nil {
			w.number(s.class(f.Class))
			w.text(f.Name)
		} else {
			w.number(s.class(r.Described()))
			w.text("")
		}
		w.number(r.HashWord().Load() & heap.HashMask)
	}
}

func (s *saver) writeObjects(w *writer) {
	w.count(len(s.objects))
	for _, r := range s.objects {
		size := r.Size()
		w.text(mem.String(mem.Bytes(r.Addr(), size)))
		image, first := w.data[len(w.data)-int(size):], s.class(r.Class())
		if s.t.IsA(r, library.String) && s.t.IsInterned(r) {
			first |= internedBit
		}
		set := func(offset mem.Size, n uint32) { binary.LittleEndian.PutUint32(image[offset:], n) }
		set(0, first)
		eachReference(r.Class(), r, func(offset mem.Size) { set(offset, 0) })
		s.eachKept(r, func(offset mem.Size) { set(offset, s.reference(r.GetRef(offset))) })
		for _, address := range [...]*library.Field{library.ClassLoaderData, library.ModuleData} {
			if s.t.IsA(r, address.Class) {
				set(s.t.Offset(address), 0)
			}
		}
	}
}

func (s *saver) writeModules(w *writer) {
	graph := loader.Of(s.t).ModuleGraph()
	module := func(m *class.Module) {
		if m == nil {
			w.number(0)
			return
		}
		// The library warns of an incubating module as it resolves it.
		s.refused = s.refused || !m.IsNamed() || strings.HasPrefix(m.Name, "jdk.incubator.")
		w.number(s.reference(*heap.Root(m.Object)))
	}
	w.count(len(graph.Packages))
	for m, packages := range graph.Packages {
		module(m)
		w.flag(m.Open)
		w.text(m.Version)
		w.text(m.Location)
		w.count(len(packages))
		for _, p := range packages {
			w.text(p.Name)
			w.flag(p.Exported.Load())
		}
	}
	w.count(len(graph.Reads))
	for _, e := range graph.Reads {
		module(e.From)
		module(e.To)
	}
	w.count(len(graph.Exports))
	for _, e := range graph.Exports {
		module(e.From.Module)
		w.text(e.From.Name)
		module(e.To)
	}
}
