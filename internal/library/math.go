package library

import "math"

var strictMath = class("java/lang/StrictMath")

// StrictTrigonometry holds the methods that take over from the C library's where LosesPrecision.
var StrictTrigonometry = map[string]*Method{
	"sin": strictMath.method("sin", "(D)D"), "cos": strictMath.method("cos", "(D)D"), "tan": strictMath.method("tan", "(D)D"),
}

// TrigonometryBits is the power of two beyond which LosesPrecision takes a number to be large or small.
const TrigonometryBits = 26

// LosesPrecision reports whether x is large and, by its sine, cosine or tangent, very near a multiple
// of π/2. There glibc's result can be hundreds of ulps off.
func LosesPrecision(x, result float64) bool {
	const large = 1 << TrigonometryBits
	return math.Abs(x) >= large && (math.Abs(result) < 1.0/large || math.Abs(result) >= large)
}

// IsSubstituted reports whether the VM has a native for a method that has bytecode. The functions of
// Math may be an ulp off but must not depend on the tier. The C library's are quicker than
// StrictMath's and nearly always correctly rounded, so they also agree better with HotSpot's.
func IsSubstituted(className, methodName string) bool {
	if className != "java/lang/Math" {
		return false
	}
	switch methodName {
	case "sin", "cos", "tan", "exp", "log", "pow":
		return true
	}
	return false
}
