package classfile

import "iter"

// Code is a method's Code attribute (JVMS §4.7.3).
type Code struct {
	MaxStack, MaxLocals uint16
	Bytes               []byte
	Handlers            Handlers
	Attributes          Attributes
}

// CodeOf returns the code of a method, unless it is abstract or native.
func CodeOf(p *Pool, methodAttributes Attributes) (Code, bool) {
	body, ok := methodAttributes.Find(p, "Code")
	if !ok {
		return Code{}, false
	}
	return readCode(body), true
}

func readCode(body []byte) Code {
	codeEnd := 8 + int(u32(body, 4))
	tableEnd := codeEnd + 2 + 8*int(u16(body, codeEnd))
	return Code{u16(body, 0), u16(body, 2), body[8:codeEnd:codeEnd], body[codeEnd+2 : tableEnd], body[tableEnd:]}
}

// Handler is a row of an exception table. It covers Start up to but excluding End.
// CatchType is the index of a class, or 0 to catch everything.
type Handler struct{ Start, End, Target, CatchType uint16 }

// Covers reports whether the handler is active at bci.
func (h Handler) Covers(bci int) bool { return int(h.Start) <= bci && bci < int(h.End) }

// Handlers is the rows of an exception table.
type Handlers []byte

// Len returns the number of handlers.
func (h Handlers) Len() int { return len(h) / 8 }

// At returns the i-th handler.
func (h Handlers) At(i int) Handler {
	row := h[8*i : 8*i+8]
	return Handler{u16(row, 0), u16(row, 2), u16(row, 4), u16(row, 6)}
}

// rows yields the fixed-size rows of every table with the given name; code may have several.
func (c *Code) rows(p *Pool, table string, size int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for name, body := range c.Attributes.All(p) {
			for at := 2; name == table && at+size <= len(body); at += size {
				if !yield(body[at : at+size]) {
					return
				}
			}
		}
	}
}

// LineNumber returns the source line of the instruction at bci, or -1 if that is not recorded.
func (c *Code) LineNumber(p *Pool, bci int) int {
	best, line := 0, -1
	for row := range c.rows(p, "LineNumberTable", 4) {
		start := int(u16(row, 0))
		if start == bci {
			return int(u16(row, 2))
		}
		if best <= start && start < bci {
			best, line = start, int(u16(row, 2))
		}
	}
	return line
}

// LocalVariable is a row of a LocalVariableTable. Name and Descriptor are Utf8 indexes.
type LocalVariable struct{ Start, Length, Name, Descriptor, Slot uint16 }

func readLocalVariable(row []byte) LocalVariable {
	return LocalVariable{u16(row, 0), u16(row, 2), u16(row, 4), u16(row, 6), u16(row, 8)}
}

// LocalVariables yields the rows of the method's local variable tables.
func (c *Code) LocalVariables(p *Pool) iter.Seq[LocalVariable] {
	return c.variables(p, "LocalVariableTable")
}

// LocalVariableTypes yields the variables that have generic types, with the signature as Descriptor.
func (c *Code) LocalVariableTypes(p *Pool) iter.Seq[LocalVariable] {
	return c.variables(p, "LocalVariableTypeTable")
}

func (c *Code) variables(p *Pool, table string) iter.Seq[LocalVariable] {
	return func(yield func(LocalVariable) bool) {
		for row := range c.rows(p, table, 10) {
			if !yield(readLocalVariable(row)) {
				return
			}
		}
	}
}

// LocalName returns the source name of the variable in a slot at bci.
// As in HotSpot, a variable's range includes its end.
func (c *Code) LocalName(p *Pool, bci, slot int) (string, bool) {
	for v := range c.LocalVariables(p) {
		if int(v.Slot) == slot && int(v.Start) <= bci && bci <= int(v.Start)+int(v.Length) {
			return p.Utf8(v.Name), true
		}
	}
	return "", false
}
