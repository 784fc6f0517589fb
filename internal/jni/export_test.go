package jni

import "strings"

// Unimplemented lists the functions of libjvm.so that have no body.
var Unimplemented = strings.Fields(unimplemented)

// Exported lists the symbols of libjvm.so.
func Exported() (names []string) {
	g := &generator{Interface: &Interface{stubs: stubs{data: new(stubData)}}}
	g.byThread, g.byEnv = g.Here(), g.Here()
	for _, e := range g.exports() {
		names = append(names, e.name)
	}
	return names
}
