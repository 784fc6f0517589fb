// Package version names this build of Lungo.
package version

import (
	"runtime/debug"
	"strings"
)

// Module is Lungo's module path.
const Module = "github.com/lungo-vm/lungo"

// String returns the version that the go command recorded: a tag such as "1.2.0", or else the time
// and hash of the commit. It has only the characters that Java and Debian allow in a version.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if version, known := strings.CutPrefix(module.Version, "v"); known && module.Path == Module {
				return strings.ReplaceAll(version, "+", ".") // as in +dirty
			}
		}
	}
	return "0.0.0-unknown"
}
