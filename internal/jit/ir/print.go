package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
)

func (t Type) String() string {
	return [...]string{"void", "int", "long", "float", "double", "ref", "vector"}[t]
}

var flagNames = [...]string{"nonnull", "exact", "volatile", "ordered", "immutable", "nobarrier", "catches"}

// FlagNamed returns the flag that a definition shows as the given word.
func FlagNamed(word string) (flag Flags, ok bool) {
	i := slices.Index(flagNames[:], word)
	return 1 << max(i, 0), i >= 0
}

func (b *Block) String() string { return "b" + strconv.Itoa(int(b.ID)) }

func (c Cond) String() string {
	text := [...]string{"never", "lt", "eq", "le", "gt", "ne", "ge", "ordered"}[c&7]
	if c&Unordered != 0 {
		text += "|nan"
	}
	if c&Unsigned != 0 {
		text = "u" + text
	}
	return text
}

// String returns the name by which other values refer to v. A constant is spelled out.
func (v *Value) String() string {
	switch {
	case v == nil:
		return "_"
	case v.Op == ConstClass:
		return "class:" + AuxOf[*class.Class](v).Name
	case v.Op == ConstObject:
		return fmt.Sprintf("object%d:%s", v.ID, v.Class.Name)
	case v.Op != Const:
		return "v" + strconv.Itoa(int(v.ID))
	case v.Type == Ref:
		return "null"
	case v.Type.IsFloat():
		return fmt.Sprint(v.Number()) + v.Type.String()[:1]
	case v.Type == Long:
		return strconv.FormatInt(v.Imm, 10) + "L"
	}
	return strconv.FormatInt(v.Imm, 10)
}

// Definition returns the line that defines v.
func (v *Value) Definition() string {
	var words []string
	if v.Type != Void {
		words = append(words, v.String(), v.Type.String(), "=")
	}
	words = append(words, v.Op.String())
	for _, arg := range v.Args {
		words = append(words, arg.String())
	}
	if v.Op == Compare {
		words = append(words, "cond="+v.Cond().String())
	} else if v.Imm != 0 {
		words = append(words, "imm="+strconv.FormatInt(v.Imm, 10))
	}
	if v.Kind != classfile.Void {
		words = append(words, "kind="+string(rune(v.Kind.Descriptor())))
	}
	words = append(words, auxWords(v.Aux)...)
	for i, name := range flagNames {
		if v.Flags&(1<<i) != 0 {
			words = append(words, name)
		}
	}
	if v.Class != nil {
		words = append(words, "is="+v.Class.Name)
	}
	if v.State != nil {
		words = append(words, v.State.String())
	}
	return strings.Join(words, " ")
}

func auxWords(aux any) []string {
	switch aux := aux.(type) {
	case *class.Class:
		return []string{"class=" + aux.Name}
	case *class.Field:
		return []string{"field=" + aux.Name}
	case Lanes:
		return []string{fmt.Sprintf("lanes=%d%c", aux.Count, aux.Kind.Descriptor()), "each=" + aux.Op.String()}
	case Trap:
		return []string{"trap=" + aux.Reason.String()}
	case *Cases:
		return []string{strings.ReplaceAll(fmt.Sprintf("keys=%v", aux.Keys), " ", ","), strings.ReplaceAll(fmt.Sprintf("targets=%v", aux.Targets), " ", ",")}
	case *Shape:
		return []string{"class=" + aux.Class.Name}
	case *CallInfo:
		m := aux.Entry.Method()
		return []string{[...]string{"direct=", "virtual=", "interface="}[aux.Entry.Mode()] + m.Class.Name + "." + m.Name, "during" + aux.During.String()}
	}
	return nil
}

func (s *State) String() string {
	var frames []string
	spelled := map[*Value]bool{}
	for ; s != nil; s = s.Caller {
		words := []string{"@" + strconv.Itoa(s.BCI)}
		if s.Body != nil {
			words[0] = s.Body.Method.Name + words[0]
		}
		for _, v := range s.Slots {
			words = append(words, stateWord(v, spelled))
		}
		for _, l := range s.Locks {
			words = append(words, map[bool]string{false: "lock:", true: "elided:"}[l.Elided]+stateWord(l.Object, spelled))
		}
		frames = append(frames, strings.Join(words, " "))
	}
	return "{" + strings.Join(frames, " | ") + "}"
}

// stateWord spells a Virtual out the first time that a state has it: its class, identity and length,
// and the offset, kind and value of each field.
func stateWord(v *Value, spelled map[*Value]bool) string {
	if v == nil || v.Op != Virtual || spelled[v] {
		return v.String()
	}
	spelled[v] = true
	shape := AuxOf[*Shape](v)
	text := fmt.Sprintf("%v(%s,%d,%d", v, shape.Class.Name, shape.Identity, shape.Length)
	for i, field := range shape.Fields {
		text += fmt.Sprintf(",%d%c=%s", field.Offset, field.Kind.Descriptor(), stateWord(v.Args[i], spelled))
	}
	return text + ")"
}

func (f *Func) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, "func", f.Name)
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "%v: from %v often=%.3g", b, b.Preds, b.Frequency)
		if b.State != nil {
			fmt.Fprint(&text, " ", b.State)
		}
		for _, values := range [...][]*Value{b.Phis, b.Values} {
			for _, v := range values {
				fmt.Fprint(&text, "\n    ", v.Definition())
			}
		}
		if len(b.Succs) > 0 {
			fmt.Fprint(&text, " -> ", b.Succs)
		}
		text.WriteByte('\n')
	}
	return text.String()
}
