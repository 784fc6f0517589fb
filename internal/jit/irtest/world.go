package irtest

import (
	"sync"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/mem"
)

// World holds a few classes and their members, by the names that a printed graph has for them.
type World struct {
	Classes map[string]*class.Class
	Fields  map[string]*class.Field
	Methods map[string]*class.Method
}

// Sample returns this world, which takes over the addresses of Metaspace:
//
//	class A { int i; byte b; A next; static native void call(...); }
//	class B extends A { long j; }
//	class C {}
//	class Box { int value; }
//	int[], byte[], Box[]
var Sample = sync.OnceValue(func() *World {
	start, err := mem.Map(mem.MetaspaceStart, 4*mem.MiB, mem.ReadWrite)
	if err != nil {
		panic(err)
	}
	arena := mem.NewPool(start, 4*mem.MiB).NewArena()
	w := &World{map[string]*class.Class{}, map[string]*class.Field{}, map[string]*class.Method{}}
	loader := mem.New[class.Loader](arena)
	loader.ID = 1
	define := func(name, super string, fields ...class.Field) *class.Class {
		c := class.Allocate(arena, 0)
		c.Name, c.Super, c.Kind, c.Loader, c.Fields = name, w.Classes[super], classfile.Reference, loader, mem.Clone(arena, fields)
		c.SetSupertypes(arena, c.Super, nil)
		for i := range c.Fields {
			c.Fields[i].Class, w.Fields[c.Fields[i].Name] = c, &c.Fields[i]
		}
		w.Classes[name] = c
		return c
	}
	field := func(name string, offset uint32, kind classfile.Kind) class.Field {
		return class.Field{Member: classfile.Member{Name: name}, Offset: offset, Kind: kind}
	}
	define("Object", "")
	define("A", "Object", field("i", 8, classfile.Int), field("b", 12, classfile.Byte), field("next", 16, classfile.Reference))
	define("B", "A", field("j", 24, classfile.Long))
	define("Box", "Object", field("value", 8, classfile.Int))
	component := define("C", "Object")
	for name, kind := range map[string]classfile.Kind{"[I": classfile.Int, "[B": classfile.Byte, "[LBox;": classfile.Reference} {
		c := define(name, "Object")
		c.Shape, c.Kind, c.Component = class.PrimitiveArray, kind, component
	}
	w.Classes["[LBox;"].Shape, w.Classes["[LBox;"].Component = class.ReferenceArray, w.Classes["Box"]
	m := mem.New[class.Method](arena)
	m.Class, m.Name, w.Methods["A.call"] = w.Classes["A"], "call", m
	return w
})
