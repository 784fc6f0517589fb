package randprog

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A kind is the type of an expression, or else says what may replace a node.
type kind uint8

const (
	fixed kind = iota // nothing may
	statement
	intKind
	longKind
	floatKind
	doubleKind
	booleanKind
	objectKind // the program's class A
	arrayKind  // int[]
)

var simplest = [...]string{
	intKind: "1", longKind: "1L", floatKind: "1f", doubleKind: "1d", booleanKind: "true", objectKind: "one", arrayKind: "ai",
}

// A variable is a local or a parameter. Its name is a letter for its type and a digit.
type variable struct {
	javaType, name string
	kind           kind
}

var variables = [...]variable{
	{"int", "i0", intKind}, {"int", "i1", intKind}, {"int", "i2", intKind}, {"int", "i3", intKind},
	{"long", "l0", longKind}, {"long", "l1", longKind}, {"float", "f0", floatKind}, {"float", "f1", floatKind},
	{"double", "d0", doubleKind}, {"double", "d1", doubleKind}, {"byte", "b0", intKind}, {"char", "c0", intKind},
	{"short", "s0", intKind}, {"Integer", "w0", intKind}, {"boolean", "z0", booleanKind},
	{"A", "o0", objectKind}, {"A", "o1", objectKind}, {"int[]", "a0", arrayKind},
}

// A method has been generated, and those that follow may call it. So there is no cycle.
type method struct {
	call       string // with an @ for each argument
	parameters []variable
	result     kind
	cost       int
}

// budget is roughly how many nodes one call of a program's entry may evaluate.
const budget = 2500

type generator struct {
	*rand.Rand
	methods []method
	// tastes weights the templates, so that each program has much of a few features.
	tastes map[string]int
	scope
}

// scope is the state within a method.
type scope struct {
	locals   []variable
	counters []string // of the loops around the current statement
	result   kind
	// Each node costs as many times as the loops around it turn.
	cost, limit, turns int
}

// Generate returns the program that a seed stands for.
func Generate(seed uint64) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), tastes: map[string]int{}}
	p := &Program{Seed: seed}
	add := func(name, text string, children ...*node) {
		p.members = append(p.members, member{name, &node{text: text, children: children}})
	}
	// The classes come first, so their methods call nothing, and stay members whatever else goes.
	add("", classes, g.virtual(), g.virtual(), g.virtual(), g.virtual())
	g.methods = []method{
		{"@.apply(@, @)", []variable{{kind: objectKind}, variables[0], variables[4]}, intKind, virtualCost},
		{"((Action) @).apply(@, @)", []variable{{kind: objectKind}, variables[0], variables[4]}, intKind, virtualCost},
	}
	if g.IntN(4) == 0 {
		add("lambda(", "static Action lambda(int i2, double d0) {\nif (@) return one;\nreturn (i0, l0) -> @;\n}\n", g.lambda()...)
		g.methods = append(g.methods, method{"lambda(@, @).apply(@, @)",
			[]variable{variables[2], variables[8], variables[0], variables[4]}, intKind, virtualCost})
	}
	var calls []*node
	for i := range 2 + g.IntN(4) {
		name := "method" + string(rune('A'+i))
		add(name+"(", "@", g.method(name, pick(g, []int{30, 100, budget / 3, budget / 2})))
		calls = append(calls, g.entryCall(g.methods[len(g.methods)-1]))
	}
	add("", "void step() {\n"+strings.Repeat("@", len(calls))+"}\n", calls...)
	return p
}

// Late is cast twice so that the verifier need not load it.
const classes = `static class A implements Action {
int fi; long fl; double fd; byte fb; A next; final int id;
A(int x) { id = fi = x; next = this; }
A(int x, long y, A a) { id = x; fl = y; next = a; }
public int hashCode() { return fi + (int) fl * 3 + Double.hashCode(fd) + fb + id + (next == null ? 1 : next.fi); }
synchronized int bump(int x) { return fi += x; }
int size() { return 1; }
public int apply(int i0, long l0) { A o0 = this; return @; }
}
static class B extends A {
B(int x) { super(x); }
public int apply(int i0, long l0) { A o0 = this; return @; }
}
static final class C extends B {
C(int x) { super(x); }
public int apply(int i0, long l0) { A o0 = this; return super.apply(i0, l0) + @; }
}
static class Late extends A {
Late(int x) { super(x); }
int size() { return 7; }
public int apply(int i0, long l0) { A o0 = this; return @; }
}
static A late(int x) { return (A) (Object) new Late(x); }
static class Lazy { static int value = mix(tick) + (gi += 5); }
static final A one = new A(1);
static A shared = new A(2);
static A any(int x) { return phase == 0 || (x & 3) == 0 ? shared : (x & 3) == 1 ? new B(x) : (x & 3) == 2 ? new C(x) : phase == 1 ? one : late(x); }
`

const virtualCost = 20

func pick[T any](g *generator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g *generator) virtual() *node {
	g.scope = scope{locals: []variable{variables[0], variables[4], variables[15]}, limit: virtualCost, turns: 1}
	return g.expression(intKind, 2)
}

// lambda returns a condition and a body. The body's scope assigns nothing, since it captures.
func (g *generator) lambda() []*node {
	condition := &node{text: pick(g, []string{"phase == 2 && (i2 & 1) == 0", "false", "i2 > 30"}), kind: booleanKind}
	g.scope = scope{locals: []variable{variables[0], variables[4]}, limit: virtualCost, turns: 1}
	return []*node{condition, {text: "(@ + i2 * (int) d0)", children: []*node{g.expression(intKind, 2)}, kind: intKind}}
}

func (g *generator) method(name string, limit int) *node {
	result := pick(g, []variable{variables[0], variables[0], variables[4], variables[6], variables[8], variables[14], variables[15]})
	g.scope = scope{result: result.kind, limit: limit, turns: 1}
	m, n := method{result: result.kind}, &node{}
	var parameters []string
	share, wanted := g.Float64()*0.8, 0.3+g.Float64()*0.7
	for _, i := range g.Perm(len(variables)) {
		switch v := variables[i]; {
		case i > 0 && g.Float64() > wanted:
		case g.Float64() < share:
			m.parameters, parameters = append(m.parameters, v), append(parameters, v.javaType+" "+v.name)
			g.locals = append(g.locals, v)
		default:
			n.text += v.javaType + " " + v.name + " = " + v.narrowed() + ";\n"
			n.children = append(n.children, g.expression(v.kind, g.IntN(2)))
			g.locals = append(g.locals, v)
		}
	}
	n.text = fmt.Sprintf("static %s%s %s(%s) {\nint j0 = 0;\nint j1 = 0;\nint j2 = 0;\nlong k0 = 0;\nlong k1 = 0;\nlong k2 = 0;\n%s@@return @;\n}\n",
		pick(g, []string{"", "", "", "", "", "synchronized "}), result.javaType, name, strings.Join(parameters, ", "), n.text)
	body, observed := g.block(3, min(2+limit/50, 8)), &node{kind: statement}
	for _, v := range g.locals {
		if g.IntN(2) == 0 {
			observed.text, observed.children = observed.text+"@", append(observed.children, observe(v.kind, &node{text: v.value(), kind: v.kind}))
		}
	}
	n.children = append(n.children, body, observed, g.expression(result.kind, 2))
	var arguments []string
	for _, v := range m.parameters {
		arguments = append(arguments, v.narrowed())
	}
	m.call, m.cost = name+"("+strings.Join(arguments, ", ")+")", g.cost
	g.methods = append(g.methods, m)
	return n
}

// narrowed returns the text that makes a value of the variable's type from a child of its kind.
func (v variable) narrowed() string {
	if v.javaType == "byte" || v.javaType == "char" || v.javaType == "short" {
		return "(" + v.javaType + ") @"
	}
	return "@"
}

// value returns the text that reads the variable as exactly its kind.
func (v variable) value() string {
	if v.kind == intKind && v.javaType != "int" {
		return "(+" + v.name + ")"
	}
	return v.name
}

// observe returns the statement that adds a value to the checksum.
func observe(k kind, value *node) *node {
	text := "mix(@);\n"
	switch k {
	case booleanKind:
		text = "mix(@ ? 1 : 2);\n"
	case objectKind:
		text = "mix(@.hashCode());\n"
	case arrayKind:
		text = "mix(@[1]);\n"
	}
	return &node{text: text, children: []*node{value}, kind: statement}
}

func (g *generator) entryCall(m method) *node {
	inputs := [...]string{
		intKind: "nextInt()", longKind: "nextLong()", floatKind: "((float) nextDouble())", doubleKind: "nextDouble()",
		booleanKind: "(nextInt() < " + strconv.Itoa(g.IntN(2)*20) + ")", objectKind: "(wild() && next(8) == 0 ? null : any(next(4)))",
		arrayKind: "(wild() ? next(8) == 0 ? null : grid[1] : phase == 1 ? aj : ai)",
	}
	call := &node{text: m.call, kind: m.result}
	for _, v := range m.parameters {
		call.children = append(call.children, &node{text: inputs[v.kind], kind: v.kind})
	}
	return &node{text: "try {\n@} catch (RuntimeException e) { caught(e); }\n", children: []*node{observe(m.result, call)}, kind: statement}
}
