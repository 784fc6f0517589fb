package library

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
