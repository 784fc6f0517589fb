package diag

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/diag/wire"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

const (
	// context is how many instructions are shown on each side of the current one.
	context = 8
	// longestString is how many characters of a string are shown.
	longestString = 120
)

func printFrames(c *call) error {
	wanted, depth := c.args.text("thread"), c.args.number("depth")
	if depth < 1 {
		return refuse("The depth must be at least 1.")
	}
	idOf := func(t *vm.Thread) int64 { return t.GetLong(t.Carrier, library.ThreadID) }
	var found *wire.Frames
	c.t.StopTheWorld(c.t, func(all []*vm.Thread) {
		all = slices.DeleteFunc(all, func(t *vm.Thread) bool { return t.Carrier == 0 || !threads.IsAlive(c.t, t.Carrier) })
		i := slices.IndexFunc(all, func(t *vm.Thread) bool { return strconv.FormatInt(idOf(t), 10) == wanted })
		if i < 0 {
			i = slices.IndexFunc(all, func(t *vm.Thread) bool { return threads.NameOf(t) == wanted })
		}
		if i < 0 {
			return
		}
		t := all[i]
		found = &wire.Frames{ID: idOf(t), Name: threads.NameOf(t), State: threads.StateOf(t), Frames: []wire.Frame{}}
		for f := range t.Frames() {
			if int64(len(found.Frames)) < depth {
				found.Frames = append(found.Frames, describeFrame(t.VM, &f))
			} else {
				found.Omitted++
			}
		}
	})
	if found == nil {
		return refuse("No thread has the ID or the name '%s'.", wanted)
	}
	return c.printJSON(found)
}

// fromClassFile turns a name into UTF-8 that outlives its class.
func fromClassFile(name string) string {
	return string(utf16.Decode(classfile.AppendUTF16(nil, name)))
}

func locationOf(site vm.Site) wire.Location {
	m := site.Body().Method
	file, _ := m.Class.Attributes.SourceFile(&m.Class.Pool.Pool)
	return wire.Location{
		Class: fromClassFile(m.Class.ExternalName()), Method: fromClassFile(m.Name), Descriptor: fromClassFile(m.Descriptor),
		File: fromClassFile(file), Line: max(lang.LineNumber(site), 0), Native: m.IsNative(),
	}
}

func describeFrame(v *vm.VM, f *vm.Frame) wire.Frame {
	d := wire.Frame{Location: locationOf(vm.SiteOf(f)), Tier: wire.Compiled, BCI: f.BCI, Code: codeAround(f.Body, f.BCI)}
	switch {
	case d.Native:
		d.Tier = wire.Native
	case f.IsOptimized():
		d.Tier = wire.Optimized
	case f.PC == machine.Stubs.ReturnToInterpreter:
		d.Tier = wire.Interpreted
	}
	slots := v.Contents(f)
	locals := min(int(f.Body.MaxLocals), len(slots))
	d.Locals, d.Stack = values(v, slots[:locals], variablesAt(f.Body, f.BCI)), values(v, slots[locals:], nil)
	return d
}

func codeAround(body *class.Body, at int) []wire.Instruction {
	var starts []int
	for bci, length := 0, 1; bci < len(body.Bytes) && length > 0; bci += length {
		starts, length = append(starts, bci), bytecode.Length(body.Bytes, bci)
	}
	i, _ := slices.BinarySearch(starts, at)
	code := []wire.Instruction{}
	for _, bci := range starts[max(i-context, 0):min(i+context+1, len(starts))] {
		code = append(code, wire.Instruction{BCI: bci, Text: bytecode.Disassemble(&body.Pool.Pool, body.Bytes, bci)})
	}
	return code
}

// variable is what a class file says of a local variable.
type variable struct {
	name string
	kind classfile.Kind
}

// variablesAt returns, by slot, the parameters and the variables that are in scope.
func variablesAt(body *class.Body, bci int) map[int]variable {
	known, slot, pool := map[int]variable{}, 0, &body.Pool.Pool
	if !body.Method.IsStatic() {
		known[0], slot = variable{"this", classfile.Reference}, 1
	}
	for p := range classfile.Parameters(body.Method.Descriptor) {
		known[slot] = variable{kind: classfile.KindOf(p)}
		slot += classfile.KindOf(p).Slots()
	}
	for row := range body.LocalVariables(pool) {
		if int(row.Start) <= bci && bci < int(row.Start)+int(row.Length) && pool.Utf8(row.Descriptor) != "" {
			known[int(row.Slot)] = variable{fromClassFile(pool.Utf8(row.Name)), classfile.KindOf(pool.Utf8(row.Descriptor))}
		}
	}
	return known
}

// values trusts a class file for the types of numbers only. Just what the collector would keep is
// read as an object, for any other reference may be stale.
func values(v *vm.VM, slots []vm.Content, variables map[int]variable) []wire.Value {
	list := []wire.Value{}
	for i := 0; i < len(slots); i++ {
		slot, declared := slots[i], variables[i]
		value, kind := wire.Value{Slot: i, Name: declared.name}, cmp.Or(declared.kind, slot.Kind)
		switch {
		case slot.Kind == classfile.Reference && slot.Lost:
			value.Type, value.Text = wire.Dead, "(never allocated)"
		case slot.Kind == classfile.Reference:
			value.Type, value.Text = describeObject(v, slot.Ref())
		case slot.Lost || kind == classfile.Reference:
			value.Type = wire.Dead
		case kind == classfile.Void:
			value.Type, value.Text = wire.Bits, fmt.Sprintf("%#x", slot.Bits)
		default:
			value.Type, value.Text = kind.String(), describeNumber(kind, slot.Bits)
		}
		if list = append(list, value); kind.Slots() == 2 {
			i++
		}
	}
	return list
}

func describeNumber(kind classfile.Kind, bits uint64) string {
	switch kind {
	case classfile.Boolean:
		return strconv.FormatBool(uint32(bits) != 0)
	case classfile.Char:
		return strconv.QuoteRune(rune(uint16(bits)))
	case classfile.Long:
		return fmt.Sprint(int64(bits))
	case classfile.Float:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	case classfile.Double:
		return fmt.Sprint(math.Float64frombits(bits))
	default:
		return fmt.Sprint(int32(bits))
	}
}

func describeObject(v *vm.VM, r heap.Ref) (typeName, text string) {
	if r == 0 {
		return "null", "null"
	}
	c := r.Class()
	switch typeName = fromClassFile(c.ExternalName()); {
	case c.IsArray():
		text = strings.Replace(classfile.TypeName(c.Name), "[]", fmt.Sprintf("[%d]", r.Len()), 1)
	case c.Shape == class.MirrorObject:
		return typeName, r.Described().ExternalName() + ".class"
	case v.IsA(r, library.String) && v.GetRef(r, library.StringValue) != 0: // its constructor may be running
		length := v.StringLength(r)
		if text = strconv.Quote(string(utf16.Decode(v.AppendChars(nil, r, 0, min(length, longestString))))); length > longestString {
			text += "..."
		}
		return typeName, text
	default:
		text = typeName
	}
	return typeName, fmt.Sprintf("%s %#x", text, r.Addr())
}
