package flags

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Origin says where a flag's value came from.
type Origin int

// The origins.
const (
	ByDefault Origin = iota
	ByCommandLine
	ByErgonomics // the VM has chosen it
	ByManagement // it was set while the program ran
)

func (o Origin) String() string {
	return [...]string{"default", "command line", "ergonomic", "management"}[o]
}

// Setting is the state of a flag in a running VM.
type Setting struct {
	Name      string
	Value     any // a bool, int64, float64 or string
	Origin    Origin
	Writeable bool
}

// change is a value that a flag got after the command line was read.
type change struct {
	value  string
	origin Origin
}

// Settings returns the flags that have a value in this VM, in the order of their names.
func (o *Options) Settings() (all []Setting) {
	for i := range table {
		if s, ok := o.Setting(table[i].name); ok {
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b Setting) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Setting returns the state of a flag. A flag without effect has one only if some value of it
// describes what Lungo does.
func (o *Options) Setting(name string) (Setting, bool) {
	f := lookUp(name)
	if f == nil {
		return Setting{}, false
	}
	o.changesLock.Lock()
	defer o.changesLock.Unlock()
	now, changed := o.changes[name]
	switch {
	case changed:
	case f.field != nil && o.Given(name):
		now = change{f.current(o), ByCommandLine}
	case f.field != nil:
		now.value = f.current(o)
	case f.value != "" || f.writeable:
		now.value = f.value
	default:
		return Setting{}, false
	}
	return Setting{Name: name, Value: f.typed(now.value), Origin: now.origin, Writeable: f.writeable}, true
}

// typed converts a value that assign has accepted.
func (f *flag) typed(value string) any {
	switch f.kind {
	case boolean:
		return value == "true"
	case decimal:
		number, _ := strconv.ParseFloat(value, 64)
		return number
	case text:
		return value
	default:
		whole, _ := parseScaled(value)
		return whole
	}
}

// Chosen records, for reports only, the value that the VM has worked out for a flag.
func (o *Options) Chosen(name string, value any) {
	origin := ByErgonomics
	if lookUp(name).field != nil && o.Given(name) {
		origin = ByCommandLine
	}
	o.changesLock.Lock()
	defer o.changesLock.Unlock()
	o.note(name, change{fmt.Sprint(value), origin})
}

func (o *Options) note(name string, c change) {
	if o.changes == nil {
		o.changes = map[string]change{}
	}
	o.changes[name] = c
}

// Set changes a writeable flag while the program runs. It reports whether the value has an effect.
func (o *Options) Set(name, value string) (effective bool, err error) {
	f := lookUp(name)
	if f == nil || !f.writeable {
		return false, refuse("VM Option %q is not writeable", name)
	}
	o.changesLock.Lock()
	defer o.changesLock.Unlock()
	var to any
	if f.field != nil {
		to = f.field(o)
	}
	if err := f.assign(to, value); err != nil {
		return false, err
	}
	o.note(name, change{value, ByManagement})
	return to != nil || value == f.value, nil
}
