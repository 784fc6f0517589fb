package intrinsic

import "github.com/lungo-vm/lungo/internal/class"

func findLoop(*class.Method) intrinsic { return nil }
