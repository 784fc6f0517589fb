package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// NullPointerMessage returns the message (JEP 358) of a NullPointerException raised by the
// instruction at bci, in modified UTF-8. It returns "" if the instruction cannot raise one, which
// includes the constructor call of an exception that the program makes itself.
func NullPointerMessage(m *Method, bci int) string {
	if bci < 0 || bci >= len(m.Code.Bytes) {
		return ""
	}
	in := bytecode.Decode(m.Code.Bytes, bci)
	action := failedAction(m.Pool, in)
	if action == "" {
		return ""
	}
	// In every case the null is the deepest operand.
	pops, _ := in.StackEffect(m.Pool)
	t := traceOrigins(m, bci)
	source, ok := t.origin(bci, pops-1)
	if !ok {
		return action
	}
	because := ` because "`
	if op := bytecode.Op(m.Code.Bytes[source]); op.Is(bytecode.Invokes) && op != bytecode.Invokedynamic {
		because = ` because the return value of "`
	}
	if expression := t.expression(bci, pops-1, maxDetail); expression != "" {
		return action + because + expression + `" is null`
	}
	return action + because // HotSpot's message breaks off here too
}

func failedAction(pool *classfile.Pool, in bytecode.Instruction) string {
	elements := [...]string{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"}
	switch op := in.Op; {
	case bytecode.Iaload <= op && op <= bytecode.Saload:
		return "Cannot load from " + elements[op-bytecode.Iaload] + " array"
	case bytecode.Iastore <= op && op <= bytecode.Sastore:
		return "Cannot store to " + elements[op-bytecode.Iastore] + " array"
	}
	switch in.Op {
	case bytecode.Arraylength:
		return "Cannot read the array length"
	case bytecode.Athrow:
		return "Cannot throw exception"
	case bytecode.Monitorenter:
		return "Cannot enter synchronized block"
	case bytecode.Monitorexit:
		return "Cannot exit synchronized block"
	case bytecode.Getfield:
		return `Cannot read field "` + pool.MemberName(in.Index) + `"`
	case bytecode.Putfield:
		return `Cannot assign field "` + pool.MemberName(in.Index) + `"`
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokeinterface:
		if pool.MemberName(in.Index) != "<init>" {
			return `Cannot invoke "` + methodName(pool, in.Index) + `"`
		}
	}
	return ""
}

func qualifiedName(pool *classfile.Pool, ref uint16) string {
	class, name, _ := pool.MemberRef(ref)
	owner := classfile.ExternalName(pool.ClassName(class))
	if owner == "java.lang.Object" || owner == "java.lang.String" {
		owner = strings.TrimPrefix(owner, "java.lang.")
	}
	return owner + "." + name
}

func methodName(pool *classfile.Pool, ref uint16) string {
	var parameters []string
	for descriptor := range classfile.Parameters(pool.Descriptor(ref)) {
		name := classfile.TypeName(descriptor)
		// HotSpot goes by the prefix here, so StringBuilder loses its package as well.
		if strings.HasPrefix(name, "java.lang.Object") || strings.HasPrefix(name, "java.lang.String") {
			name = strings.TrimPrefix(name, "java.lang.")
		}
		parameters = append(parameters, name)
	}
	return qualifiedName(pool, ref) + "(" + strings.Join(parameters, ", ") + ")"
}

const (
	maxDetail    = 5         // fields and array elements in a chain that a message names
	maxTraced    = 1_000_000 // stack slots after which the trace gives up
	mixedOrigins = -1
)

// origins is the state before an instruction.
type origins struct {
	pushedBy []int32 // for each stack slot, the bci of the instruction that made its value
	stored   uint64  // which of the first 64 locals have been assigned
}

// trace holds the origins by bci. It is not a fixed point: messages must match HotSpot's, which
// sweeps the code in order, stops on coming to the instruction, and does not follow ret.
type trace struct {
	*Method
	before []*origins
	slots  int
	steps  int
	grew   bool
}

func traceOrigins(m *Method, goal int) *trace {
	code := m.Code.Bytes
	t := &trace{Method: m, before: make([]*origins, len(code)+1), grew: true}
	t.before[0] = new(origins)
	for i := range m.Code.Handlers.Len() {
		target := m.Code.Handlers.At(i).Target
		t.before[target] = &origins{pushedBy: []int32{int32(target)}}
	}
	for t.grew {
		t.grew = false
		for bci := 0; bci < len(code); {
			in := bytecode.Decode(code, bci)
			if t.before[bci] != nil {
				t.step(bci, in)
			}
			if bci += in.Length; bci == goal && t.before[goal] != nil || t.slots > maxTraced {
				return t
			}
		}
	}
	return t
}

func (t *trace) step(bci int, in bytecode.Instruction) {
	pops, pushes := in.StackEffect(t.Pool)
	state := origins{slices.Clone(t.before[bci].pushedBy), t.before[bci].stored}
	switch {
	case pops > len(state.pushedBy):
		return // unreachable code, which need not be sound in an old class file
	case in.Op.Is(bytecode.Shuffles):
		state.pushedBy = bytecode.Shuffle(in.Op, state.pushedBy)
	case in.Op != bytecode.Checkcast:
		state.pushedBy = state.pushedBy[:len(state.pushedBy)-pops]
		for range len(pushes) {
			state.pushedBy = append(state.pushedBy, int32(bci))
		}
	}
	if in.Op.Is(bytecode.WritesLocal) {
		state.stored |= (1<<pops - 1) << in.Index
	}
	new(Analysis).successors(t.Code.Bytes, bci, in, func(next int) {
		if old := t.before[next]; old == nil {
			t.grew, t.slots = true, t.slots+len(state.pushedBy)
		} else {
			state.stored |= old.stored
			for i := range min(len(old.pushedBy), len(state.pushedBy)) {
				if old.pushedBy[i] != state.pushedBy[i] {
					state.pushedBy[i] = mixedOrigins
				}
			}
		}
		t.before[next] = &origins{slices.Clone(state.pushedBy), state.stored}
	})
}

// origin returns the instruction that made the value at some distance below the top of the stack.
func (t *trace) origin(bci, below int) (source int, ok bool) {
	state := t.before[bci]
	if state == nil || below >= len(state.pushedBy) {
		return 0, false
	}
	source = int(state.pushedBy[len(state.pushedBy)-1-below])
	return source, source != mixedOrigins
}

// expression describes a value on the stack before bci as source code, or returns "" if it cannot.
func (t *trace) expression(bci, below, detail int) string {
	source, ok := t.origin(bci, below)
	// Describing an index costs no detail, so count steps too: a handler's origin is itself.
	if t.steps++; !ok || detail == 0 || t.steps > len(t.before) {
		return ""
	}
	switch in := bytecode.Decode(t.Code.Bytes, source); in.Op {
	case bytecode.Iload, bytecode.Aload:
		return t.localName(source, int(in.Index), in.Index < 64 && t.before[bci].stored>>in.Index&1 == 0)
	case bytecode.AconstNull:
		return "null"
	case bytecode.IconstM1, bytecode.Iconst0, bytecode.Iconst1, bytecode.Iconst2, bytecode.Iconst3,
		bytecode.Iconst4, bytecode.Iconst5, bytecode.Bipush, bytecode.Sipush:
		return strconv.Itoa(int(in.Value))
	case bytecode.Iaload, bytecode.Aaload:
		return cmp.Or(t.expression(source, 1, detail-1), "<array>") + "[" + cmp.Or(t.expression(source, 0, detail), "...") + "]"
	case bytecode.Getstatic:
		return qualifiedName(t.Pool, in.Index)
	case bytecode.Getfield:
		if object := t.expression(source, 0, detail-1); object != "" {
			return object + "." + t.Pool.MemberName(in.Index)
		}
		return t.Pool.MemberName(in.Index)
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface:
		return methodName(t.Pool, in.Index)
	default:
		return ""
	}
}

func (t *trace) localName(bci, slot int, unassigned bool) string {
	if name, ok := t.Code.LocalName(t.Pool, bci, slot); ok {
		return name
	}
	if unassigned {
		end, number := 0, 0
		if !t.Static {
			if end++; slot == 0 {
				return "this"
			}
		}
		for descriptor := range classfile.Parameters(t.Descriptor) {
			number++
			if end += classfile.KindOf(descriptor).Slots(); slot < end {
				return "<parameter" + strconv.Itoa(number) + ">"
			}
		}
	}
	return "<local" + strconv.Itoa(slot) + ">"
}
