package baseline

import (
	"math/bits"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// A value says where the content of one slot of the operand stack is. Loads and constants emit
// nothing: their consumer takes them from where they are.
type value struct {
	place   place
	nonNull bool
	n       int64 // the register, the local or the constant; ints and floats are sign-extended
}

type place uint8

const (
	frame    place = iota // in its own slot
	register              // other values and a local may share the register
	local                 // the same as a local variable
	constant
	filler // the second slot of a long or a double
)

// maxLazy bounds the part of the stack that is not in the frame, and so the time spent searching it.
const maxLazy = 12

func inRegister(r Reg) value { return value{place: register, n: int64(r)} }
func known(bits int64) value { return value{place: constant, n: bits} }

func (v value) isImmediate() bool { return v.place == constant && v.n == int64(int32(v.n)) }

// registers is a set of registers.
type registers uint32

const (
	general registers = 0xffff &^ (1<<RSP | 1<<R10 | 1<<R11 | 1<<R15)
	vector  registers = 0xff << X0

	vectorScratch = X15
)

func only(r Reg) registers         { return 1 << (r & 31) }
func (s registers) has(r Reg) bool { return s&only(r) != 0 }
func (s registers) first() Reg     { return Reg(bits.TrailingZeros32(uint32(s))) }

func (s registers) all(yield func(Reg) bool) {
	for ; s != 0 && yield(s.first()); s &= s - 1 {
	}
}

// localSet is a set of locals, which cannot hold any but the first 64.
type localSet uint64

func localBit(n int) localSet { return 1 << uint(n) }

// cache is what is known of the local variables. The frame always holds them too, so knowledge can
// be dropped at any time, and where paths meet it is the intersection of theirs.
type cache struct {
	valid   registers
	local   [X8]uint16 // for each valid register; no local is in two
	nonNull localSet
}

func (k *cache) find(n int) (Reg, bool) {
	for s := k.valid; s != 0; s &= s - 1 {
		if r := s.first(); int(k.local[r]) == n {
			return r, true
		}
	}
	return 0, false
}

func (k *cache) forget(n int) {
	if r, ok := k.find(n); ok {
		k.valid &^= only(r)
	}
}

func (k *cache) set(r Reg, n int) {
	k.forget(n)
	k.valid, k.local[r] = k.valid|only(r), uint16(n)
}

func (k *cache) intersect(other *cache) {
	k.valid, k.nonNull = k.valid&other.valid, k.nonNull&other.nonNull
	for r := range k.valid.all {
		if k.local[r] != other.local[r] {
			k.valid &^= only(r)
		}
	}
}

// top returns the index of the n-th slot from the top; the top one is 1.
func (c *method) top(n int) int { return len(c.stack) - n }

func (c *method) slot(i int) Operand { return masm.Slot(int(c.Body.MaxLocals) + i) }

func (c *method) push(v value, slots int) {
	if c.stack = append(c.stack, v); slots == 2 {
		c.stack = append(c.stack, value{place: filler})
	}
}

func (c *method) drop(slots int) {
	c.stack = c.stack[:len(c.stack)-slots]
	c.flushed = min(c.flushed, len(c.stack))
}

// replace drops an instruction's operands and pushes the register that holds its result.
func (c *method) replace(pops int, r Reg, slots int) {
	c.drop(pops)
	c.push(inRegister(r), slots)
}

// result drops an instruction's operands and pushes a register for its result, which may be that
// of an operand. So it suits a result that one machine instruction makes.
func (c *method) result(pops int, kind registers, slots int) Reg {
	c.drop(pops)
	c.locked = 0
	r := c.allocate(kind)
	c.push(inRegister(r), slots)
	return r
}

// located replaces a local that is cached with its register.
func (c *method) located(v value) value {
	if v.place == local {
		if r, ok := c.locals.find(int(v.n)); ok {
			return inRegister(r)
		}
	}
	return v
}

// source returns where v is, if it is the stack's i-th value and no constant beyond 32 bits.
func (c *method) source(v value, i int) Operand {
	switch v = c.located(v); v.place {
	case register:
		return Reg(v.n)
	case local:
		return masm.Slot(int(v.n))
	case constant:
		return Imm(int32(v.n))
	default:
		return c.slot(i)
	}
}

// move copies v, the stack's i-th value, to a register or a slot. It keeps the flags.
func (c *method) move(dst Operand, v value, i int) {
	switch {
	case v.place != constant || v.isImmediate() && !dst.IsVector():
		c.copy(dst, c.source(v, i))
	case dst.IsVector() && v.n == 0:
		c.Packed(XORPS, dst, dst)
	case general.has(dst) && dst.IsReg():
		c.MovImm(dst, v.n)
	default:
		c.MovImm(R11, v.n)
		c.Mov(Q, dst, R11)
	}
}

// copy moves a whole slot, as every move of one does, so that a load can take what a store left.
func (c *method) copy(dst, src Operand) {
	if dst == src {
		return
	}
	if dst.IsMem() && src.IsMem() {
		c.Mov(Q, R11, src)
		src = R11
	}
	c.Mov(Q, dst, src)
}

func (c *method) spill(i int) {
	v := &c.stack[i]
	if v.place != frame && v.place != filler {
		c.move(c.slot(i), *v, i)
	}
	*v = value{nonNull: c.isNonNull(i)}
}

// flush writes the stack below depth to the frame. It keeps the flags, and what is in the registers.
func (c *method) flush(depth int) {
	if c.inlined() {
		c.fail(unfit)
		return
	}
	for ; c.flushed < depth; c.flushed++ {
		c.spill(c.flushed)
	}
}

// flushForBranch is flush before a comparison. Branches within inlined code need none.
func (c *method) flushForBranch(depth int) {
	if !c.inlined() {
		c.flush(depth)
	}
}

// busy returns the registers that hold values of the stack, other than the one at except.
func (c *method) busy(except int) (s registers) {
	for i := c.flushed; i < len(c.stack); i++ {
		if v := &c.stack[i]; v.place == register && i != except {
			s |= only(Reg(v.n))
		}
	}
	return s
}

// allocate locks and returns a register that holds nothing. It keeps the flags and the scratch registers.
func (c *method) allocate(kind registers) Reg {
	free := kind &^ (c.busy(-1) | c.locked)
	if free == 0 && c.inlined() {
		c.fail(unfitHere)
		return kind.first()
	}
	for i := c.flushed; free == 0; i++ {
		if v := c.stack[i]; v.place == register && (kind &^ c.locked).has(Reg(v.n)) {
			c.spill(i)
			free = kind &^ (c.busy(-1) | c.locked)
		}
	}
	if unpinned := free &^ c.loop.pinned.valid; unpinned != 0 {
		free = unpinned
	}
	r := (free &^ c.locals.valid).first()
	if r >= NumRegs { // all cache locals, and take turns at losing them
		if r = (free &^ (only(c.victim+1) - 1)).first(); r >= NumRegs {
			r = free.first()
		}
		c.victim = r
	}
	c.locals.valid &^= only(r)
	c.locked |= only(r)
	return r
}

// home returns the register in which the current loop keeps a local, if that is free to take it.
func (c *method) home(n int, kind registers) (Reg, bool) {
	r, ok := c.loop.pinned.find(n)
	return r, ok && (kind &^ (c.busy(-1) | c.locked)).has(r)
}

// load locks and returns a register of a kind that holds the stack's i-th value, for reading.
func (c *method) load(i int, kind registers) Reg {
	v := c.located(c.stack[i])
	if r := Reg(v.n); v.place == register && kind.has(r) {
		c.locked |= only(r)
		return r
	}
	if v.place != local {
		return c.loadCopy(i, kind)
	}
	r, ok := c.home(int(v.n), kind)
	if !ok {
		r = c.allocate(kind)
	}
	c.move(r, v, i)
	c.locals.set(r, int(v.n))
	c.locked |= only(r)
	return r
}

// loadCopy moves the stack's i-th value to a register of its own.
func (c *method) loadCopy(i int, kind registers) Reg {
	if v := c.located(c.stack[i]); v.place == register {
		c.locked |= only(Reg(v.n))
	}
	r := c.allocate(kind)
	c.move(r, c.stack[i], i)
	c.stack[i] = value{place: register, n: int64(r), nonNull: c.isNonNull(i)}
	c.flushed = min(c.flushed, i)
	return r
}

// owns reports whether the stack's i-th value is alone in a register of a kind.
func (c *method) owns(i int, kind registers) bool {
	v := c.stack[i]
	return v.place == register && (kind &^ (c.busy(i) | c.locals.valid)).has(Reg(v.n))
}

// take is load for an operand that the instruction will overwrite.
func (c *method) take(i int, kind registers) Reg {
	if c.owns(i, kind) {
		return c.load(i, kind)
	}
	return c.loadCopy(i, kind)
}

// operand is load for an instruction that can also read memory.
func (c *method) operand(i int, kind registers) Operand {
	if v := c.located(c.stack[i]); v.place == local || v.place == frame {
		return c.source(v, i)
	}
	return c.load(i, kind)
}

// integer is operand for an instruction that can also take an immediate.
func (c *method) integer(i int) Operand {
	if v := c.stack[i]; v.isImmediate() {
		return Imm(int32(v.n))
	}
	return c.operand(i, general)
}

func (c *method) isNonNull(i int) bool {
	v := &c.stack[i]
	return v.nonNull || v.place == local && c.locals.nonNull&localBit(int(v.n)) != 0
}

func (c *method) setNonNull(i int) {
	v := &c.stack[i]
	if v.nonNull = true; v.place == local {
		c.locals.nonNull |= localBit(int(v.n))
	}
	if v.place == register {
		for j := c.flushed; j < len(c.stack); j++ {
			if same := &c.stack[j]; same.place == register && same.n == v.n {
				same.nonNull = true
			}
		}
	}
}

// detach readies local n for a new value: those on the stack below depth keep the old one.
func (c *method) detach(n, depth int) {
	for i := c.flushed; i < depth; i++ {
		if v := c.stack[i]; v.place == local && int(v.n) == n {
			c.loadCopy(i, general)
			c.locked = 0
		}
	}
}

// storeLocal pops a value of so many slots into local n.
func (c *method) storeLocal(n, slots int) {
	if c.inlined() {
		c.storeInlined(n, slots)
		return
	}
	i := c.top(slots)
	c.detach(n, i)
	v, nonNull := c.located(c.stack[i]), c.isNonNull(i)
	c.drop(slots)
	c.locals.forget(n)
	if c.locals.nonNull &^= localBit(n); nonNull {
		c.locals.nonNull |= localBit(n)
	}
	r, cached := c.home(n, general|vector)
	switch {
	case cached:
		c.move(r, v, i)
	case v.place == register:
		r = Reg(v.n)
		cached = !c.locals.valid.has(r)
	case v.place == constant:
		c.move(masm.Slot(n), v, i)
		return
	default:
		r, cached = c.allocate(general), true
		c.move(r, v, i)
	}
	if c.Mov(Q, masm.Slot(n), r); cached {
		c.locals.set(r, n)
	}
}

func (c *method) increment(n int, delta int32) {
	if c.inlined() {
		c.loadLocal(n, 1)
		c.push(known(int64(delta)), 1)
		c.arithmetic(ADD, 1)
		c.storeInlined(n, 1)
		return
	}
	c.detach(n, len(c.stack))
	if r, ok := c.locals.find(n); ok && !(general &^ c.busy(-1)).has(r) {
		c.locals.forget(n)
	}
	c.push(value{place: local, n: int64(n)}, 1)
	r := c.load(c.top(1), general)
	c.drop(1)
	c.Add(L, r, Imm(delta))
	c.Mov(Q, masm.Slot(n), r)
}
