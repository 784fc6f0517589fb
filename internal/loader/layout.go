package loader

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	// maxInstanceSize is what the offset in a class.Entry can reach.
	maxInstanceSize = 1 << (64 - class.FieldOffsetShift)

	contendedAnnotation = "Ljdk/internal/vm/annotation/Contended;"
	// contendedPadding is two cache lines, because processors fetch them in pairs.
	contendedPadding = 128
)

// The fields of a class are placed group by group.
type group uint8

const (
	injectedFields group = iota
	plainFields
	contendedFields
	staticReferences
	staticPrimitives
	groupCount
)

// Within a group, fields go in this order, so that each leaves the next aligned and the
// references are adjacent.
const (
	longs = iota
	ints
	references
	shorts
	singleBytes
	binCount
)

var (
	binSizes = [binCount]uint32{8, 4, uint32(heap.RefSize), 2, 1}
	binOf    = [...]uint8{
		classfile.Long: longs, classfile.Double: longs, classfile.Int: ints, classfile.Float: ints,
		classfile.Reference: references, classfile.Char: shorts, classfile.Short: shorts,
		classfile.Byte: singleBytes, classfile.Boolean: singleBytes,
	}
)

// layout hands out offsets. Until a field has its own, its Offset links it to the next in its
// bin; a link is an index plus one.
type layout struct {
	fields []class.Field
	bins   [groupCount][binCount]uint32
	end    uint32
}

// layOut makes the fields of c and gives each its place.
func (b *builder) layOut(c *class.Class) {
	fields := b.makeFields(c)
	lay := layout{fields: fields, end: uint32(heap.HeaderSize)}
	if c.Super != nil {
		lay.end = c.Super.FieldsEnd
	}
	for i := len(fields) - 1; i >= 0; i-- {
		f := &fields[i]
		if c.Shape == class.MirrorObject && f.Injected && f.Name == library.MirrorDescribed.NameIn(b.vm.JDK.Release) {
			f.Offset, lay.end = uint32(heap.DescribedOffset), uint32(heap.DescribedOffset)+uint32(f.Kind.Size())
			continue
		}
		bin := &lay.bins[b.groupOf(f)][binOf[f.Kind]]
		f.Offset, *bin = *bin, uint32(i+1)
	}
	padded := b.mayContend() && len(fields) > 0 && c.Attributes.HasAnnotation(&b.file.Pool, contendedAnnotation)
	lay.place(injectedFields, false)
	lay.place(plainFields, padded)
	lay.place(contendedFields, true)
	c.FieldsEnd, c.InstanceSize = lay.end, alignedSize(lay.end)
	c.RefBlocks = b.refBlocks(c)

	lay.end = class.StaticsOffset
	lay.place(staticReferences, false)
	c.StaticRefs = class.RefBlock{Offset: class.StaticsOffset, Count: (lay.end - class.StaticsOffset) / uint32(heap.RefSize)}
	lay.place(staticPrimitives, false)
	c.MirrorSize = alignedSize(lay.end)
}

func alignedSize(end uint32) uint32 { return uint32(mem.AlignUp(mem.Size(end), heap.Alignment())) }

// makeFields lists the declared fields in the order of the file, and then the injected ones.
func (b *builder) makeFields(c *class.Class) []class.Field {
	declared, arena := b.file.Fields, b.home.Arena
	var injected []classfile.Member
	if b.ns == b.boot {
		for _, row := range library.Injected(c.Name) {
			name := row.NameIn(b.vm.JDK.Release)
			if name != "" && !slices.ContainsFunc(declared, func(f classfile.Member) bool { return f.Name == name }) {
				injected = append(injected, classfile.Member{
					Access: classfile.Private, Name: mem.CloneString(arena, name), Descriptor: mem.CloneString(arena, row.Descriptor),
				})
			}
		}
	}
	c.Fields = mem.Make[class.Field](arena, len(declared)+len(injected))
	for i := range c.Fields {
		f := &c.Fields[i]
		if i < len(declared) {
			f.Member = declared[i]
		} else {
			f.Member, f.Injected = injected[i-len(declared)], true
		}
		f.Class, f.Kind = c, classfile.KindOf(f.Descriptor)
	}
	return c.Fields
}

func (b *builder) mayContend() bool { return b.privileged || !b.vm.Options.RestrictContended }

func (b *builder) groupOf(f *class.Field) group {
	switch {
	case f.IsStatic() && f.Kind == classfile.Reference:
		return staticReferences
	case f.IsStatic():
		return staticPrimitives
	case f.Injected:
		return injectedFields
	case b.mayContend() && f.Attributes.HasAnnotation(&b.file.Pool, contendedAnnotation):
		return contendedFields
	}
	return plainFields
}

// place gives offsets to the fields of a group. Where the next field would be misaligned, smaller
// ones fill the gap.
func (lay *layout) place(g group, padded bool) {
	bins := &lay.bins[g]
	if *bins == [binCount]uint32{} {
		return
	}
	if padded {
		lay.end += contendedPadding
	}
	for largest := range binCount {
		for bins[largest] != 0 {
			bin := largest
			for bin < binCount && (bins[bin] == 0 || lay.end&(binSizes[bin]-1) != 0) {
				bin++
			}
			if bin == binCount {
				lay.end++
				continue
			}
			f := &lay.fields[bins[bin]-1]
			bins[bin], f.Offset = f.Offset, lay.end
			lay.end += binSizes[bin]
		}
	}
	if padded {
		lay.end += contendedPadding
	}
}

// refBlocks adds the reference fields that c declares to those of its superclass.
func (b *builder) refBlocks(c *class.Class) []class.RefBlock {
	var inherited []class.RefBlock
	if c.Super != nil {
		inherited = c.Super.RefBlocks
	}
	untraced := ""
	if b.ns == b.boot && c.Name == library.Reference.Name {
		untraced = library.ReferenceReferent.NameIn(b.vm.JDK.Release)
	}
	offsets := make([]uint32, 0, 32)
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Kind == classfile.Reference && !f.IsStatic() && (untraced == "" || f.Name != untraced) {
			offsets = append(offsets, f.Offset)
		}
	}
	if len(offsets) == 0 {
		return inherited
	}
	slices.Sort(offsets)
	blocks := append(make([]class.RefBlock, 0, 8), inherited...)
	for _, offset := range offsets {
		if last := len(blocks) - 1; last >= 0 && blocks[last].Offset+blocks[last].Count*uint32(heap.RefSize) == offset {
			blocks[last].Count++
		} else {
			blocks = append(blocks, class.RefBlock{Offset: offset, Count: 1})
		}
	}
	return mem.Clone(b.home.Arena, blocks)
}
