package class

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/mem"
)

// DisplaySize is how many levels of superclasses a subtype test finds with one load.
const DisplaySize = 8

// IsSubtypeOf reports whether a value of class c may be assigned to super (JVMS §6.5 checkcast).
func (c *Class) IsSubtypeOf(super *Class) bool {
	if super.Depth < DisplaySize {
		return c.Display[super.Depth] == mem.LowOf(super)
	}
	if c.Bloom&super.BloomBit != 0 {
		for _, s := range c.Secondary {
			if s == mem.LowOf(super) {
				return true
			}
		}
	}
	return false
}

// SetSupertypes fills in the tables behind IsSubtypeOf. The primary supertype is the superclass;
// for an array it is the array of the component's superclass, or Object. The others are the
// remaining direct supertypes. A class is shallow if all its subtypes reach it through primary
// supertypes, which is so unless it is an interface or an array of them.
func (c *Class) SetSupertypes(a *mem.Arena, primary *Class, others []*Class) {
	var buffer [32]mem.Low[Class]
	secondary := buffer[:0]
	hash := uint32(len(c.Name)) // the same in each run, because saved code has the bit
	for _, letter := range []byte(c.Name[max(len(c.Name)-16, 0):]) {
		hash = (hash + uint32(letter)) * 0x9e3779b1
	}
	c.BloomBit = 1 << (hash >> 26)
	if primary != nil {
		c.Display, c.Depth, c.Bloom = primary.Display, min(primary.Depth+1, DisplaySize), primary.Bloom
	}
	if c.Element().IsInterface() {
		c.Depth = DisplaySize
	}
	if c.Depth < DisplaySize {
		c.Display[c.Depth] = mem.LowOf(c)
	} else {
		secondary = append(secondary, mem.LowOf(c))
		c.Bloom |= c.BloomBit
	}
	var inherited []mem.Low[Class]
	if primary != nil {
		inherited = primary.Secondary
	}
	for _, other := range others {
		for _, s := range other.Secondary {
			if bit := s.Get().BloomBit; c.Bloom&bit == 0 || !slices.Contains(secondary, s) && !slices.Contains(inherited, s) {
				secondary = append(secondary, s)
				c.Bloom |= bit
			}
		}
	}
	if len(secondary) == 0 {
		c.Secondary = inherited
		return
	}
	c.Secondary = mem.Clone(a, append(secondary, inherited...))
}
