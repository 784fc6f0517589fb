package classfile

import "github.com/lungo-vm/lungo/internal/mem"

// Outline is what parsing and checking have found out about a class file, in a form that can be
// stored: a header, the pool's offsets, and for each member where its attributes start and end and its
// access flags.
type Outline []uint32

// The header of an Outline.
const (
	outlinePool = iota // its length
	outlineFields
	outlineMethods
	outlineAccess
	outlineHeaderAt // where the file's access flags are
	outlineAttributesAt
	outlineHeader
)

const outlineMember = 2

// Outline appends the outline of the file that p has parsed last.
func (p *Parser) Outline(o Outline) Outline {
	f := &p.file
	at := func(a Attributes) uint32 { return uint32(mem.StartOf(a).Since(mem.StartOf(f.Pool.Data))) }
	o = append(o, uint32(f.Pool.Len()), uint32(len(f.Fields)), uint32(len(f.Methods)), uint32(f.Access), uint32(p.headerAt), at(f.Attributes))
	o = append(o, f.Pool.Offsets...)
	for i := range p.members {
		o = append(o, at(p.members[i].Attributes), uint32(p.members[i].Access))
	}
	return o
}

// SplitOutline takes apart bytes that start at a word with an Outline.
func SplitOutline(b []byte) (_ Outline, rest []byte) {
	header := mem.Slice[uint32](mem.StartOf(b), outlineHeader)
	n := outlineHeader + header[outlinePool] + outlineMember*(header[outlineFields]+header[outlineMethods])
	return mem.Slice[uint32](mem.StartOf(b), int(n)), b[4*n:]
}

// Restore is Parse, and any checks, for a file whose outline is known. The pool's offsets are the outline's.
func (p *Parser) Restore(data []byte, o Outline) *File {
	f, fields := &p.file, int(o[outlineFields])
	offsets, members := o[outlineHeader:][:o[outlinePool]], o[outlineHeader+o[outlinePool]:]
	f.Minor, f.Major, f.Pool = u16(data, 4), u16(data, 6), Pool{data, offsets}
	p.parseHeader(data, int(o[outlineHeaderAt]))
	f.Access, f.Attributes = Access(o[outlineAccess]), data[o[outlineAttributesAt]:]
	p.members = resize(p.members, len(members)/outlineMember)
	// A member has six bytes before its attributes, and the methods have a count before them.
	const memberHead, count = 6, 2
	end := int(o[outlineAttributesAt])
	for i := len(p.members) - 1; i >= 0; i-- {
		if i == fields-1 {
			end -= count
		}
		at := int(members[outlineMember*i])
		p.members[i] = Member{Access(members[outlineMember*i+1]), f.Pool.Utf8(u16(data, at-4)), f.Pool.Utf8(u16(data, at-2)), data[at:end]}
		end = at - memberHead
	}
	f.Fields, f.Methods = p.members[:fields:fields], p.members[fields:]
	return f
}
