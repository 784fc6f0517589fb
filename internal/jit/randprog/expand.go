package randprog

import (
	"slices"
	"strconv"
	"strings"
)

// choose picks a template. A program's taste for each is fixed when it first meets it.
func (g *generator) choose(templates []string) string {
	for {
		t := pick(g, templates)
		taste, known := g.tastes[t]
		if !known {
			taste = pick(g, []int{1, 1, 4, 4, 32})
			g.tastes[t] = taste
		}
		if g.IntN(32) < taste {
			return t
		}
	}
}

func (g *generator) spent() bool { return g.cost >= g.limit }

// local returns a random local of a kind, and whether there is one.
func (g *generator) local(k kind, exact bool) (variable, bool) {
	for _, i := range g.Perm(len(g.locals)) {
		if v := g.locals[i]; v.kind == k && (!exact || v.value() == v.name) {
			return v, true
		}
	}
	return variable{}, false
}

func (g *generator) leaf(k kind) *node {
	v, ok := g.local(k, false)
	switch choice := g.IntN(10); {
	case choice < 3 && k == intKind && len(g.counters) > 0:
		return &node{text: g.counter(), kind: k}
	case choice < 7 && ok:
		return &node{text: v.value(), kind: k}
	}
	return g.expand(g.choose(leaves[k]), k, 0)
}

// counter returns the counter of a loop around the statement, most often the innermost, as an int.
func (g *generator) counter() string {
	if len(g.counters) == 0 {
		return "(tick & 31)"
	}
	name := g.counters[max(g.IntN(len(g.counters)), g.IntN(len(g.counters)))]
	if name[0] == 'k' {
		return "((int) " + name + ")"
	}
	return name
}

func (g *generator) expression(k kind, depth int) *node {
	g.cost += g.turns
	if depth <= 0 || g.spent() && depth < 2 || g.IntN(6) == 0 {
		return g.leaf(k)
	}
	if len(g.methods) > 0 && g.IntN(5) == 0 {
		if m := pick(g, g.methods); m.result == k && g.cost+m.cost*g.turns < g.limit {
			g.cost += m.cost * g.turns
			n := &node{text: m.call, kind: k}
			for _, v := range m.parameters {
				n.children = append(n.children, g.expression(v.kind, min(depth-1, 1)))
			}
			return n
		}
	}
	return g.expand(g.choose(expressions[k]), k, depth-1)
}

func (g *generator) block(depth, most int) *node {
	n := &node{kind: statement}
	for i := range 1 + g.IntN(most) {
		if i == 0 || !g.spent() {
			n.text, n.children = n.text+"@", append(n.children, g.statement(depth))
		}
	}
	return n
}

func (g *generator) statement(depth int) *node {
	templates := simpleStatements
	switch choice := g.IntN(20); {
	case choice < 1 && len(g.counters) > 0:
		// A jump must not outlive its loop, so shrinking never puts a loop's body in its place.
		templates = jumps
	case depth <= 0 || g.spent():
	case choice < 6 && len(g.counters) < 3 && g.cost+20*g.turns < g.limit:
		return g.loop(depth)
	case choice < 11:
		templates = compoundStatements
	}
	return g.expand(g.choose(templates), statement, depth-1)
}

func (g *generator) loop(depth int) *node {
	shape, body := pick(g, loops), "$S"
	for g.cost+3*shape.turns*g.turns > g.limit {
		shape = pick(g, loops)
	}
	if shape.inBounds && g.IntN(2) == 0 {
		body = "$V"
	}
	name := "j" + strconv.Itoa(len(g.counters))
	if strings.Contains(shape.text, "^") {
		name = "k" + name[1:]
	}
	outer := g.scope
	g.counters, g.turns = append(slices.Clip(g.counters), name), g.turns*shape.turns
	text := strings.NewReplacer("#", name, "^", name, "$S", body).Replace(shape.text)
	n := g.expand(name+": "+text+"\n", fixed, depth-1)
	g.counters, g.turns = outer.counters, outer.turns
	return &node{text: "@", children: []*node{n}, kind: statement}
}

// The letters that stand for kinds in templates.
const kindLetters = "  ILFDZOA"

// expand fills in a template; see templates.go.
func (g *generator) expand(template string, k kind, depth int) *node {
	n := &node{kind: k}
	child := func(c *node) { n.text, n.children = n.text+"@", append(n.children, c) }
	expressionDepth := depth
	if k <= statement {
		expressionDepth = 1 + g.IntN(3)
	}
	chosen := map[byte]string{}
	for i := 0; i < len(template); i++ {
		switch c := template[i]; c {
		case '<':
			if !strings.HasPrefix(template[i:], "<[") {
				n.text += "<"
				break
			}
			choices, rest, _ := strings.Cut(template[i+2:], "]>")
			template, i = pick(g, strings.Split(choices, "~"))+rest, -1
		case '$':
			i++
			switch letter := template[i]; letter {
			case 'S':
				child(g.block(depth, 3))
			case 'V':
				for range 1 + g.IntN(2) {
					child(g.expand(g.choose(elementStatements), statement, 0))
				}
			case 'X':
				child(g.expand(g.choose(indexes), intKind, min(expressionDepth, 1)))
			case 'R':
				child(g.expand(g.choose(rarities), booleanKind, min(expressionDepth, 1)))
			case 'T':
				child(g.expression(g.result, 1))
			case 'c':
				n.text += g.counter()
			case 'n':
				n.text += strconv.Itoa(pick(g, []int{g.IntN(8), g.IntN(70), 1 << g.IntN(31), g.IntN(1 << 31)}))
			case 'e':
				n.text += "e" + strconv.Itoa(depth+1)
			case 'b':
				n.text += pick(g, g.counters)
			case 'i', 'l', 'f', 'd', 'z', 'o', 'a':
				if chosen[letter] == "" {
					chosen[letter] = g.assignable(kind(strings.IndexByte(kindLetters, letter-'a'+'A')))
				}
				n.text += chosen[letter]
			case 'v':
				v, ok := g.local(intKind, false)
				if !ok || v.javaType == "Integer" {
					v.name = "gb"
				}
				n.text += v.name
			case 'w':
				if slices.Contains(g.locals, variables[13]) {
					n.text += "w0"
				} else {
					n.text += "gi"
				}
			default:
				child(g.expression(kind(strings.IndexByte(kindLetters, letter)), expressionDepth))
			}
		default:
			n.text += string(c)
		}
	}
	g.cost += g.turns * (len(n.text) / 12)
	if k > statement && (len(n.children) > 0 || strings.ContainsAny(n.text, " -")) {
		n.text = "(" + n.text + ")"
	}
	return n
}

// assignable returns a variable of exactly a kind.
func (g *generator) assignable(k kind) string {
	if v, ok := g.local(k, true); ok {
		return v.name
	}
	return [...]string{
		intKind: "gi", longKind: "gl", floatKind: "gf", doubleKind: "gd", booleanKind: "gz", objectKind: "shared", arrayKind: "ga",
	}[k]
}
