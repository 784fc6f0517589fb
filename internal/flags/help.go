package flags

import (
	"fmt"
	"slices"
	"strings"
)

// Help describes one option to its users.
type Help struct{ Usage, Text string }

// OptionHelp describes the options outside the -XX family that have an effect: those
// that start with -X if extra is set, and otherwise the rest.
func OptionHelp(extra bool) (list []Help) {
	for i := range standard {
		if o := &standard[i]; o.help != "" && strings.HasPrefix(o.names, "-X") == extra {
			list = append(list, Help{strings.ReplaceAll(o.names, " ", ", ") + o.operand, o.help})
		}
	}
	return list
}

// Listing returns what -XX:+PrintFlagsFinal prints, in HotSpot's columns.
func (o *Options) Listing() string {
	var live []*flag
	for i := range table {
		if table[i].field != nil {
			live = append(live, &table[i])
		}
	}
	slices.SortFunc(live, func(a, b *flag) int { return strings.Compare(a.name, b.name) })
	out := []byte("[Global flags]\n")
	for _, f := range live {
		origin := "default"
		if o.Given(f.name) {
			origin = "command line"
		}
		out = fmt.Appendf(out, "%9s %-40s = %-30s {product} {%s}\n", f.kind, f.name, f.current(o), origin)
	}
	return string(out)
}
