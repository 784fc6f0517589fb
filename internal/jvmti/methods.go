package jvmti

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/mem"
)

func getMethodName(c *call) status {
	m := c.method(1)
	if m.Attributes == nil { // the VM has made it
		return c.giveTexts(2, m.Name, m.Descriptor, "")
	}
	return c.giveTexts(2, m.Name, m.Descriptor, generic(m.Class, m.Attributes))
}

func getMethodDeclaringClass(c *call) status { return give(c, 2, c.mirror(c.method(1).Class)) }
func getMethodModifiers(c *call) status      { return give(c, 2, int32(c.method(1).Modifiers())) }
func isMethodNative(c *call) status {
	return give(c, 2, c.method(1).Modifiers().Is(classfile.Native))
}

func isMethodSynthetic(c *call) status {
	return give(c, 2, isSynthetic(c.method(1).Class, c.method(1).Member))
}

// code returns that of the method in argument 1. An abstract method's is empty.
func (c *call) code() (code classfile.Code, _ *classfile.Pool, _ status) {
	m := c.method(1)
	if m.Modifiers().Is(classfile.Native) {
		return code, nil, errNativeMethod
	}
	if body := obsoleteBody(m); body != nil {
		return body.Code, &body.Pool.Pool, ok
	}
	code, _ = classfile.CodeOf(&m.Class.Pool.Pool, m.Attributes)
	return code, &m.Class.Pool.Pool, ok
}

func getBytecodes(c *call) status {
	code, _, problem := c.code()
	if problem != ok {
		return problem
	}
	return giveList(c, 2, code.Bytes)
}

func getMaxLocals(c *call) status {
	code, _, problem := c.code()
	give(c, 2, int32(code.MaxLocals))
	return problem
}

func getArgumentsSize(c *call) status {
	_, _, problem := c.code()
	give(c, 2, int32(c.method(1).ArgSlots))
	return problem
}

func getMethodLocation(c *call) status {
	code, _, problem := c.code()
	last := int64(len(code.Bytes)) - 1
	give(c, 2, min(0, last))
	give(c, 3, last)
	return problem
}

func getLineNumberTable(c *call) status {
	type entry struct {
		start int64
		line  int32
	}
	code, pool, problem := c.code()
	if problem != ok {
		return problem
	}
	var list []entry
	for name, table := range code.Attributes.All(pool) {
		for at := 2; name == "LineNumberTable" && at < len(table); at += 4 {
			list = append(list, entry{int64(binary.BigEndian.Uint16(table[at:])), int32(binary.BigEndian.Uint16(table[at+2:]))})
		}
	}
	if list == nil {
		return errAbsentInformation
	}
	return giveList(c, 2, list)
}

func setNativePrefix(c *call) status {
	if c.addr(1) == 0 {
		return c.setPrefixes(nil)
	}
	return c.setPrefixes([]mem.Addr{c.addr(1)})
}

func setNativePrefixes(c *call) status {
	switch {
	case c.int(1) < 0:
		return errIllegalArgument
	case c.addr(2) == 0:
		return errNullPointer
	}
	return c.setPrefixes(mem.Slice[mem.Addr](c.addr(2), int(c.int(1))))
}

func (c *call) setPrefixes(texts []mem.Addr) status {
	var prefixes []string
	for _, text := range texts {
		if text == 0 {
			return errNullPointer
		}
		prefixes = append(prefixes, strings.Clone(mem.CString(text)))
	}
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	c.env.prefixes = prefixes
	return ok
}

func (s *Service) unprefixed(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range slices.Backward(s.all()) {
		for _, prefix := range slices.Backward(e.prefixes) {
			name = strings.TrimPrefix(name, prefix)
		}
	}
	return name
}
