package flags

import "strings"

// UnknownOptionError refuses an argument that is no option of the VM.
type UnknownOptionError struct{ Arg string }

func (e *UnknownOptionError) Error() string { return e.Explain(nil) }

// Explain returns the message with the nearest name among the VM's options and the caller's own.
func (e *UnknownOptionError) Explain(names []string) string {
	for i := range standard {
		for name := range strings.SplitSeq(standard[i].names, " ") {
			names = append(names, strings.TrimSuffix(name, "="))
		}
	}
	message := "Unrecognized option: " + e.Arg
	given, _, _ := strings.Cut(e.Arg, "=")
	if name := nearest(given, names); name != "" && name != e.Arg {
		message += "\nDid you mean '" + name + "'?"
	}
	return message
}

func suggestFlag(given string) string {
	names := make([]string, len(table))
	for i := range table {
		names[i] = table[i].name
	}
	switch f := lookUp(nearest(given, names)); {
	case f == nil:
		return ""
	case f.kind == boolean:
		return "\nDid you mean '(+/-)" + f.name + "'?"
	default:
		return "\nDid you mean '" + f.name + "=<value>'?"
	}
}

// nearest returns the name that the fewest edits make of given, or "" if none is much like it.
func nearest(given string, names []string) (best string) {
	least := len(given)/3 + 1
	for _, name := range names {
		if d := editDistance(strings.ToLower(given), strings.ToLower(name)); d < least {
			best, least = name, d
		}
	}
	return best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
