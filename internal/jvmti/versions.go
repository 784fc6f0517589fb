package jvmti

import (
	"bytes"
	"fmt"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// A frame keeps its body when its class is redefined. If the new code does the same, agents see no
// difference, and breakpoints apply to both. Otherwise the frame is of an obsolete method, which has
// a jmethodID of its own: a Method that no class declares, with the old Body.

// identityOf returns the method that agents know a body's frames by.
func (s *Service) identityOf(t *vm.Thread, body *class.Body) *class.Method {
	if isCurrent(body) {
		return body.Method
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.obsolete[body]
	if real := body.Method; m == nil {
		m = mem.New[class.Method](t.DataOf(real.Class.Home()).Arena)
		m.Class, m.Name, m.Descriptor, m.Access = real.Class, real.Name, real.Descriptor, real.Access
		m.ArgSlots, m.Result, m.VIndex = real.ArgSlots, real.Result, class.NoVIndex
		m.Body.Store(body)
		store(&s.obsolete, body, m)
	}
	return m
}

func obsoleteBody(m *class.Method) *class.Body {
	if body := m.Body.Load(); body != nil && body.Obsolete {
		return body
	}
	return nil
}

func isMethodObsolete(c *call) status { return give(c, 2, obsoleteBody(c.method(1)) != nil) }

// isCurrent reports whether a body has its method's present code, but for the numbers of constants.
func isCurrent(body *class.Body) bool {
	if !body.Obsolete {
		return true
	}
	pool := body.Method.Class.Pool
	now, _ := classfile.CodeOf(&pool.Pool, body.Method.Attributes)
	if len(now.Bytes) != len(body.Bytes) || now.MaxLocals != body.MaxLocals {
		return false
	}
	for bci := 0; bci < len(now.Bytes); bci += bytecode.Length(now.Bytes, bci) {
		a, b := bytecode.Decode(body.Bytes, bci), bytecode.Decode(now.Bytes, bci)
		switch a.Op.Info().Format {
		case bytecode.PoolByte, bytecode.PoolIndex, bytecode.PoolCount, bytecode.PoolDimensions:
			if a.Op != b.Op || a.Length != b.Length || a.Value != b.Value || describe(body.Pool, a.Index, true) != describe(pool, b.Index, true) {
				return false
			}
		default:
			if !bytes.Equal(body.Bytes[bci:bci+a.Length], now.Bytes[bci:bci+b.Length]) {
				return false
			}
		}
	}
	return true
}

// describe returns a text that tells a constant from others. It looks into one level of dynamic ones.
func describe(p *class.Pool, index uint16, deeply bool) string {
	tag := p.Tag(index)
	text := fmt.Sprint(tag, " ", bytecode.Constant(&p.Pool, index))
	if deeply && (tag == classfile.TagDynamic || tag == classfile.TagInvokeDynamic) {
		number, _, _ := p.Dynamic(index)
		bootstrap := loader.AttributesOf(p).BootstrapMethods(&p.Pool).At(number)
		text += describe(p, bootstrap.Handle, false)
		for argument := range bootstrap.Arguments.All() {
			text += describe(p, argument, false)
		}
	}
	return text
}
