package irtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// Parse reads a function as ir.Func.String writes it, and analyzes it. A value's name is any word
// that starts with v. States get no bodies, and a trap is at the place of its check's state.
func (w *World) Parse(text string) (*ir.Func, error) {
	p := parser{World: w, f: ir.NewFunc(""), values: map[string]*ir.Value{}, blocks: map[string]*ir.Block{}}
	for i, line := range strings.Split(text, "\n") {
		if p.line(strings.TrimSpace(line)); p.err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, p.err)
		}
	}
	for name, v := range p.values {
		if v.Op == ir.Removed {
			return nil, fmt.Errorf("%s is not defined", name)
		}
	}
	for name, b := range p.blocks {
		for _, s := range b.Succs {
			if !slices.Contains(s.Preds, b) {
				return nil, fmt.Errorf("a successor of %s does not list it", name)
			}
		}
	}
	p.f.Analyze()
	return p.f, p.f.Verify()
}

type parser struct {
	*World
	f      *ir.Func
	block  *ir.Block
	values map[string]*ir.Value
	blocks map[string]*ir.Block
	err    error
}

func (p *parser) fail(what, word string) {
	if p.err == nil {
		p.err = fmt.Errorf("%q is not %s", word, what)
	}
}

func (p *parser) integer(word string) int64 {
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil {
		p.fail("an integer", word)
	}
	return n
}

func (p *parser) number(word string) float64 {
	x, err := strconv.ParseFloat(word, 64)
	if err != nil {
		p.fail("a number", word)
	}
	return x
}

// named returns the first value below end that prints as word.
func named[T interface {
	~uint8
	fmt.Stringer
}](p *parser, word string, end T) T {
	for x := range end {
		if x.String() == word {
			return x
		}
	}
	p.fail(fmt.Sprintf("an %T", end), word)
	return 0
}

func lookUp[T any](p *parser, among map[string]*T, name string) *T {
	if among[name] == nil {
		p.fail(fmt.Sprintf("a known %T", among[name]), name)
		return new(T)
	}
	return among[name]
}

func (p *parser) blocksIn(list string) (blocks []*ir.Block) {
	for name := range strings.FieldsSeq(strings.Trim(list, " []")) {
		if len(p.blocks) == 0 {
			p.blocks[name] = p.f.Blocks[0]
		} else if p.blocks[name] == nil {
			p.blocks[name] = p.f.NewBlock()
		}
		blocks = append(blocks, p.blocks[name])
	}
	return blocks
}

// cutState removes the state that starts with opening from a line.
func (p *parser) cutState(line *string, opening string) (s *ir.State) {
	before, rest, found := strings.Cut(*line, opening)
	if !found {
		return nil
	}
	frames, after, _ := strings.Cut(rest, "}")
	*line = before + after
	for _, frame := range slices.Backward(strings.Split(frames, "|")) {
		place, slots, _ := strings.Cut(strings.TrimSpace(frame), " ")
		_, bci, _ := strings.Cut(place, "@")
		s = &ir.State{BCI: int(p.integer(bci)), Caller: s}
		for word := range strings.FieldsSeq(slots) {
			if sort, object, _ := strings.Cut(word, ":"); sort == "lock" || sort == "elided" {
				s.Locks = append(s.Locks, ir.Lock{Object: p.described(&object), Elided: sort == "elided"})
			} else {
				s.Slots = append(s.Slots, p.described(&word))
			}
		}
	}
	return s
}

// described takes a value, which may be a Virtual spelled out, from the start of a text.
func (p *parser) described(text *string) *ir.Value {
	next := func() (word string) {
		end := strings.IndexAny(*text+",", "(,=)")
		word, *text = (*text)[:end], (*text)[end:]
		return word
	}
	skip := func(mark string) (found bool) {
		*text, found = strings.CutPrefix(*text, mark)
		return found
	}
	after := func(mark string) string { skip(mark); return next() }
	v := p.value(next())
	if v == nil || !skip("(") {
		return v
	}
	shape := &ir.Shape{Class: lookUp(p, p.Classes, next()), Identity: int32(p.integer(after(","))), Length: int32(p.integer(after(",")))}
	v.Op, v.Type, v.Aux, v.Args = ir.Virtual, ir.Ref, shape, nil
	for skip(",") {
		field := next()
		offset := strings.TrimRight(field, "ZBCSIFJDL")
		shape.Fields = append(shape.Fields, ir.Field{Offset: uint32(p.integer(offset)), Kind: p.kind(field[len(offset):])})
		skip("=")
		v.Args = append(v.Args, p.described(text))
	}
	skip(")")
	return v
}

func (p *parser) kind(letter string) classfile.Kind {
	if len(letter) != 1 {
		p.fail("a kind", letter)
		return classfile.Void
	}
	return classfile.KindOf(letter)
}

func (p *parser) value(word string) *ir.Value {
	switch sort, name, _ := strings.Cut(word, ":"); {
	case word == "_":
		return nil
	case p.values[word] != nil:
	case word == "null":
		return p.f.Null()
	case sort == "class":
		return p.f.ClassConstant(lookUp(p, p.Classes, name))
	case strings.HasPrefix(sort, "object"):
		p.values[word] = p.f.ObjectConstant(&ir.Object{Class: lookUp(p, p.Classes, name), Length: ConstantLength})
	case strings.HasPrefix(word, "v"):
		p.values[word] = p.f.NewValue(ir.Removed, ir.Void)
	case strings.HasSuffix(word, "L"):
		return p.f.Const(ir.Long, p.integer(word[:len(word)-1]))
	case strings.HasSuffix(word, "f"):
		return p.f.Number(ir.Float, p.number(word[:len(word)-1]))
	case strings.HasSuffix(word, "d"):
		return p.f.Number(ir.Double, p.number(word[:len(word)-1]))
	default:
		return p.f.Const(ir.Int, p.integer(word))
	}
	return p.values[word]
}

// ConstantLength is the length of the constant arrays that Parse makes.
const ConstantLength = 8

func (p *parser) line(line string) {
	during, state := p.cutState(&line, "during{"), p.cutState(&line, "{")
	name, rest, isBlock := strings.Cut(line, ": from ")
	switch {
	case line == "" || line[0] == '#':
	case strings.HasPrefix(line, "func "):
		p.f.Name = line[len("func "):]
	case isBlock && name != "":
		preds, frequency, _ := strings.Cut(rest, "often=")
		p.block = p.blocksIn(name)[0]
		p.block.Preds, p.block.Frequency, p.block.State = p.blocksIn(preds), p.number(strings.TrimSpace(frequency)), state
	case p.block == nil:
		p.fail("in a block", line)
	default:
		line, succs, _ := strings.Cut(line, "->")
		p.block.Succs = p.blocksIn(succs)
		p.definition(strings.Fields(line), state, during)
	}
}

func (p *parser) definition(words []string, state, during *ir.State) {
	v := p.f.NewValue(ir.Removed, ir.Void)
	if len(words) > 3 && words[2] == "=" && words[0][0] == 'v' {
		v = p.value(words[0])
		v.Type, words = named(p, words[1], ir.Ref+1), words[3:]
	}
	if len(words) == 0 {
		p.fail("a value", "")
		return
	}
	v.Op, v.State = named(p, words[0], ir.Deoptimize+1), state
	for _, word := range words[1:] {
		if key, text, found := strings.Cut(word, "="); found {
			p.attribute(v, key, text, during)
		} else if flag, found := ir.FlagNamed(word); found {
			v.Flags |= flag
		} else {
			v.Args = append(v.Args, p.value(word))
		}
	}
	p.block.Append(v)
}

func (p *parser) attribute(v *ir.Value, key, text string, during *ir.State) {
	switch key {
	case "cond":
		v.Imm = int64(named(p, text, ir.Unsigned<<1))
	case "imm":
		v.Imm = p.integer(text)
	case "kind":
		v.Kind = p.kind(text)
	case "is":
		v.Class = lookUp(p, p.Classes, text)
	case "class":
		v.Aux = lookUp(p, p.Classes, text)
	case "field":
		v.Aux = lookUp(p, p.Fields, text)
	case "direct":
		v.Aux = &ir.CallInfo{Entry: class.DirectEntry(lookUp(p, p.Methods, text)), During: during}
	case "trap":
		trap := ir.Trap{Reason: named(p, text, ir.ReasonCount)}
		if v.State != nil {
			trap.BCI = v.State.BCI
		}
		v.Aux = trap
	case "keys", "targets":
		cases := ir.AuxOf[*ir.Cases](v)
		if cases == nil {
			cases = &ir.Cases{}
			v.Aux = cases
		}
		for _, n := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[,]", r) }) {
			if key == "keys" {
				cases.Keys = append(cases.Keys, int32(p.integer(n)))
			} else {
				cases.Targets = append(cases.Targets, int(p.integer(n)))
			}
		}
	default:
		p.fail("an attribute", key)
	}
}
