package loader

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// checkLayout requires fields to be aligned and apart, and the collector to be told of exactly the references.
func checkLayout(t *testing.T, c *class.Class) {
	t.Helper()
	for _, static := range []bool{false, true} {
		start, size, blocks := uint32(heap.HeaderSize), c.InstanceSize, c.RefBlocks
		if static {
			start, size, blocks = class.StaticsOffset, c.MirrorSize, []class.RefBlock{c.StaticRefs}
		}
		used := make([]bool, size)
		var references, traced []uint32
		for k := c; k != nil && (k == c || !static); k = k.Super {
			for _, f := range k.Fields {
				if f.IsStatic() != static {
					continue
				}
				end := f.Offset + uint32(f.Kind.Size())
				if f.Offset < start || end > size || int(f.Offset)%f.Kind.Size() != 0 || slices.Contains(used[f.Offset:end], true) {
					t.Fatalf("%s: field %s.%s is misplaced at %d", c.Name, k.Name, f.Name, f.Offset)
				}
				copy(used[f.Offset:end], slices.Repeat([]bool{true}, 8))
				if f.Kind == classfile.Reference && (k.Name != library.Reference.Name || f.Name != "referent") {
					references = append(references, f.Offset)
				}
			}
		}
		for _, block := range blocks {
			for i := range block.Count {
				traced = append(traced, block.Offset+4*i)
			}
		}
		if slices.Sort(references); !slices.Equal(references, traced) {
			t.Fatalf("%s: references are at %v, but %v are traced", c.Name, references, traced)
		}
	}
}

func TestRandomLayoutsAreSoundAndCompact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	types := []string{"Z", "B", "C", "S", "I", "F", "J", "D", "[I", "Ljava/lang/Object;"}
	for range 200 {
		l, super := newLoader(), object
		for depth := range 3 {
			b, bytes := classFile(fmt.Sprint("C", depth), super), 0
			for i := range random.IntN(9) {
				descriptor, access := types[random.IntN(len(types))], classfile.Static*classfile.Access(random.IntN(2))
				if b.Field(access, fmt.Sprint("f", i), descriptor); access == 0 {
					bytes += classfile.KindOf(descriptor).Size()
				}
			}
			l.files[b.Name], super = b, b.Name
			c := must(l.load(b.Name))
			checkLayout(t, c)
			if waste := int(c.FieldsEnd-c.Super.FieldsEnd) - bytes; waste >= 8 {
				t.Fatalf("%d bytes of padding among %v", waste, c.Fields)
			}
		}
	}
}

func TestSmallFieldsFillTheGapBeforeLargeOnes(t *testing.T) {
	a, b := classFile("A", object), classFile("B", "A")
	a.Field(0, "b", "B")
	for _, descriptor := range []string{"J", "I", "S", "Z"} {
		b.Field(0, descriptor, descriptor)
	}
	if size := must(newLoader(a, b).load("B")).InstanceSize; size != 24 {
		t.Errorf("16 bytes of fields make an instance of %d", size)
	}
}

func TestContendedFieldsStandApart(t *testing.T) {
	c := bootClass("java/util/concurrent/atomic/Striped64$Cell")
	if offset := c.DeclaredField("value", "J").Offset; offset < contendedPadding || c.InstanceSize < offset+contendedPadding {
		t.Errorf("value is at %d of %d", offset, c.InstanceSize)
	}
}

func libraryClasses(prefix string) (names []string) {
	for r := range linker.image.Resources() {
		if name, ok := strings.CutSuffix(r.Path, ".class"); ok && r.Module == javaBaseName && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

func TestTheLibraryLoads(t *testing.T) {
	for _, name := range libraryClasses("java/") {
		c := bootClass(name)
		checkLayout(t, c)
		if heap.MirrorOf(c).Described() != c {
			t.Fatalf("%s has the mirror of another class", name)
		}
		for i := range c.Methods {
			if m := &c.Methods[i]; m.VIndex != class.NoVIndex && c.Virtual(uint32(m.VIndex)) != m {
				t.Fatalf("%s is not at its index", m)
			}
		}
	}
	if shape := bootClass("java/util/WeakHashMap$Entry").Shape; shape != class.WeakReference {
		t.Errorf("a subclass of WeakReference has shape %d", shape)
	}
	if bootClass("java/util/concurrent/TimeUnit").Flags&class.HasFinalizer != 0 {
		t.Error("an empty finalize method counts as a finalizer")
	}
	if m := bootClass("java/lang/Class").DeclaredMethod("forName", "(Ljava/lang/String;)Ljava/lang/Class;"); m.Flags != class.CallerSensitive {
		t.Errorf("Class.forName has flags %b", m.Flags)
	}
}

func TestMetaspaceNeverPointsIntoTheGoHeap(t *testing.T) {
	b := withMethod(classFile("p/A", "java/lang/ClassLoader", "java/io/Serializable"), classfile.Public, "m")
	b.Field(classfile.Static, "f", "I")
	l := newLoader(b)
	must(l.load(strings.Clone("[[Lp/A;")))
	hidden := must(linker.Define(thread, Definition{Data: b.Bytes(), Loader: l.Loader, Name: strings.Clone("p/H"), Hidden: true}))

	metaspace := mem.Region{Start: mem.MetaspaceStart, End: mem.HeapStart}
	seen := map[uintptr]bool{}
	var walk func(v reflect.Value, owner reflect.Type)
	walk = func(v reflect.Value, owner reflect.Type) {
		switch kind := v.Kind(); kind {
		case reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i), v.Type())
			}
		case reflect.Pointer, reflect.UnsafePointer, reflect.Slice, reflect.String:
			at := mem.Addr(v.UnsafePointer())
			if at != 0 && !metaspace.Contains(at) && !linker.isMapped(mem.Bytes(at, 0)) {
				t.Fatalf("a %s in a %s points to %#x", v.Type(), owner, at)
			}
			if kind == reflect.Pointer && at != 0 && !seen[v.Pointer()] {
				seen[v.Pointer()] = true
				walk(v.Elem(), owner)
			}
			for i := 0; kind == reflect.Slice && v.Type().Elem().Size() > 4 && i < v.Len(); i++ {
				walk(v.Index(i), owner)
			}
		case reflect.Map, reflect.Func, reflect.Chan, reflect.Interface:
			t.Fatalf("a %s has a %s", owner, v.Type())
		default:
		}
	}
	for _, c := range append([]*class.Class{hidden, bootClass("[Ljava/lang/Class;"), bootClass("[I")}, must(l.load("[[Lp/A;"))) {
		walk(reflect.ValueOf(c), nil)
	}
}

func BenchmarkDefineAndLink(b *testing.B) {
	var files [][]byte
	for _, name := range libraryClasses("java/util/") {
		bootClass(name)
		data, _ := linker.image.Find(javaBaseName, name+".class")
		files = append(files, data)
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		d := Definition{Data: files[i%len(files)], Loader: linker.boot.Loader, Hidden: true}
		if err := linker.Link(thread, must(linker.define(thread, linker.boot, &d, fromImage))); err != nil {
			b.Fatal(err)
		}
	}
}
