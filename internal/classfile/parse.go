package classfile

import (
	"cmp"
	"slices"
)

// unknownName stands in messages for the name of a class that its loader did not give.
const unknownName = "<Unknown>"

// Parse finds the structure of a class file. The result points into data. Any input is safe,
// but only a file that is trusted or has passed [Check] may be read further.
func Parse(data []byte) (*File, error) { return new(Parser).Parse(data) }

// Parser parses one file after another without allocating.
type Parser struct {
	// Name is the expected name of the class, for messages. It may be empty.
	Name string

	file       File
	members    []Member
	offsets    []uint32
	headerAt   int  // where the pool ends
	pastHeader bool // so that the class's own name can be looked for
}

// Parse is like the function [Parse], but the File and its slices last only until the next call.
func (p *Parser) Parse(data []byte) (*File, error) {
	if err := p.parse(data); err != nil {
		return nil, err
	}
	return &p.file, nil
}

func (p *Parser) name() string {
	f := &p.file
	if p.Name == "" && p.pastHeader && f.Pool.Tag(f.This) == TagClass && f.Pool.Tag(f.Pool.first(f.This)) == TagUtf8 {
		return f.Name()
	}
	return cmp.Or(p.Name, unknownName)
}

func truncated() *Error { return formatError("Truncated class file") }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (p *Parser) parse(data []byte) *Error {
	p.pastHeader = false
	if len(data) < 8 {
		return truncated()
	}
	if magic := u32(data, 0); magic != Magic {
		return formatError("Incompatible magic value %d in class file %s", magic, p.name())
	}
	f := &p.file
	f.Minor, f.Major = u16(data, 4), u16(data, 6)
	at, err := p.parsePool(data)
	if err != nil {
		return err
	}
	if at+8 > len(data) {
		return truncated()
	}
	if at = p.parseHeader(data, at); at < 0 {
		return truncated()
	}
	p.members, p.pastHeader = p.members[:0], true
	if at, err = p.parseMembers(data, at, "field"); err != nil {
		return err
	}
	fields := len(p.members)
	if at, err = p.parseMembers(data, at, "method"); err != nil {
		return err
	}
	f.Fields, f.Methods = p.members[:fields:fields], p.members[fields:]
	end := skipAttributes(data, at)
	if end < 0 {
		return truncated()
	}
	if end != len(data) {
		return formatError("Extra bytes at the end of class file %s", p.name())
	}
	f.Attributes = data[at:end]
	return nil
}

// parseHeader reads what lies between the pool and the fields, and returns where that ends, or -1.
func (p *Parser) parseHeader(data []byte, at int) int {
	f := &p.file
	p.headerAt, f.Access, f.This, f.Super = at, Access(u16(data, at)), u16(data, at+2), u16(data, at+4)
	count := int(u16(data, at+6))
	if at += 8; at+2*count > len(data) {
		return -1
	}
	f.Interfaces = resize(f.Interfaces, count)
	for i := range f.Interfaces {
		f.Interfaces[i] = u16(data, at)
		at += 2
	}
	return at
}

// parsePool notes where each constant is, and returns where the pool ends.
func (p *Parser) parsePool(data []byte) (int, *Error) {
	if len(data) < 11 {
		return 0, truncated()
	}
	count := int(u16(data, 8))
	if count == 0 {
		return 0, formatError("Illegal constant pool size 0 in class file %s", p.name())
	}
	offsets := resize(p.offsets, count)
	p.offsets, p.file.Pool = offsets, Pool{data, offsets}
	offsets[0] = 0
	at := 10
	for i := 1; i < len(offsets); i++ {
		if at+2 >= len(data) {
			return 0, truncated()
		}
		offsets[i] = uint32(at)
		tag := Tag(data[at])
		if tag == TagUtf8 {
			at += 3 + int(data[at+1])<<8 + int(data[at+2])
			continue
		}
		if int(tag) >= len(tags) || tags[tag].size == 0 {
			return 0, formatError("Unknown constant tag %d in class file %s", tag, p.name())
		}
		at += int(tags[tag].size)
		if tag == TagLong || tag == TagDouble {
			if i++; i == len(offsets) {
				return 0, formatError("Invalid constant pool entry %d in class file %s", i-1, p.name())
			}
			offsets[i] = 0
		}
	}
	return at, nil
}

func (p *Parser) parseMembers(data []byte, at int, what string) (int, *Error) {
	if at+2 > len(data) {
		return 0, truncated()
	}
	count := int(u16(data, at))
	if at += 2; at+8*count > len(data) {
		return 0, truncated()
	}
	pool := &p.file.Pool
	p.members = slices.Grow(p.members, count)
	for range count {
		if at+8 > len(data) {
			return 0, truncated()
		}
		name, descriptor := u16(data, at+2), u16(data, at+4)
		if pool.Tag(name) != TagUtf8 {
			return 0, p.badMemberIndex(name, what+" name")
		}
		if pool.Tag(descriptor) != TagUtf8 {
			return 0, p.badMemberIndex(descriptor, what+" signature")
		}
		end := skipAttributes(data, at+6)
		if end < 0 {
			return 0, truncated()
		}
		p.members = append(p.members, Member{Access(u16(data, at)), pool.Utf8(name), pool.Utf8(descriptor), data[at+6 : end]})
		at = end
	}
	return at, nil
}

func (p *Parser) badMemberIndex(index uint16, what string) *Error {
	adjective := "Invalid"
	if what[0] == 'm' {
		adjective = "Illegal"
	}
	return formatError("%s constant pool index %d for %s in class file %s", adjective, index, what, p.name())
}

// skipAttributes returns where the attribute table at the given offset ends, or -1 if it overruns data.
func skipAttributes(data []byte, at int) int {
	if at+2 > len(data) {
		return -1
	}
	count := u16(data, at)
	for at += 2; count > 0; count-- {
		if at+6 > len(data) {
			return -1
		}
		at += 6 + int(u32(data, at+2))
	}
	if at > len(data) {
		return -1
	}
	return at
}
