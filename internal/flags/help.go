package flags

import (
	"fmt"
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
	out := []byte("[Global flags]\n")
	for _, s := range o.Settings() {
		value := fmt.Sprint(s.Value)
		if number, ok := s.Value.(float64); ok {
			value = fmt.Sprintf("%f", number)
		}
		category := "product"
		if s.Writeable {
			category = "manageable"
		}
		out = fmt.Appendf(out, "%9s %-40s = %-30s {%s} {%s}\n", lookUp(s.Name).kind, s.Name, value, category, s.Origin)
	}
	return string(out)
}
