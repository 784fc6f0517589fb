package hprof

import "math/bits"

// index numbers IDs densely. IDs are addresses, so it keeps a bit for each word of the heap, and an
// object's number is the count of the bits before its own. That takes about a thirtieth of the
// memory of a hash table.
type index struct {
	pages map[uint64]*page
	order []*page
	count int

	// recent spares most look-ups the map. It goes by the low bits of a key, and is as long as a power of two.
	recent []*page
}

const wordsPerPage = 8

type page struct {
	key    uint64
	bits   [wordsPerPage]uint64
	before [wordsPerPage]uint32
}

func newIndex() index { return index{pages: map[uint64]*page{}, recent: make([]*page, 1)} }

// locate returns the page of an ID, or nil, and the place of its bit.
func (x *index) locate(id uint64) (p *page, key, word uint64, bit uint64) {
	slot := bits.RotateLeft64(id, -3) // an ID that is not aligned gets a page far away
	key = slot / (64 * wordsPerPage)
	recent := &x.recent[key&uint64(len(x.recent)-1)]
	if p = *recent; p == nil || p.key != key {
		p = x.pages[key]
		*recent = p
	}
	return p, key, slot / 64 % wordsPerPage, 1 << (slot % 64)
}

// add reports whether the ID is new.
func (x *index) add(id uint64) bool {
	p, key, word, bit := x.locate(id)
	if p == nil {
		p = &page{key: key}
		x.pages[key], x.order = p, append(x.order, p)
	}
	isNew := p.bits[word]&bit == 0
	p.bits[word] |= bit
	x.count++
	return isNew
}

// finish follows the last add.
func (x *index) finish() {
	next := uint32(1)
	x.recent = make([]*page, 1<<bits.Len(uint(len(x.order))))
	for _, p := range x.order {
		for i, word := range p.bits {
			p.before[i] = next
			next += uint32(bits.OnesCount64(word))
		}
	}
	x.order = nil
}

// Len returns the number of objects, classes included.
func (d *Dump) Len() int { return d.index.count }

// Number returns an object's number, from 1 to Len. It is 0 for null, and for an object that the dump
// refers to but leaves out, as HotSpot's do.
func (d *Dump) Number(id uint64) uint32 {
	p, _, word, bit := d.index.locate(id)
	if p == nil || p.bits[word]&bit == 0 {
		return 0
	}
	return p.before[word] + uint32(bits.OnesCount64(p.bits[word]&(bit-1)))
}
