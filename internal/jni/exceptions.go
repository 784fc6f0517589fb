package jni

import (
	"fmt"
	"os"

	"github.com/lungo-vm/lungo/internal/library"
)

func throw(c *call) (uint64, error) {
	if c.ref(1) == 0 {
		return 0, c.Throw(library.NullPointerException, "")
	}
	c.Exception = c.ref(1)
	return 0, nil
}

func throwNew(c *call) (uint64, error) {
	k, message := c.class(1), c.text(2)
	// To the VM an empty message is none; to C only NULL is.
	if constructor := k.DeclaredMethod("<init>", "(Ljava/lang/String;)V"); message == "" && c.addr(2) != 0 && constructor != nil {
		if err := c.Initialize(k); err != nil {
			return 0, err
		}
		empty, err := c.Keep(c.NewString(""))
		if err != nil {
			return 0, err
		}
		exception, err := c.Construct(constructor, empty)
		if err == nil {
			c.Exception = exception.Ref()
		}
		return 0, err
	}
	if err := c.ThrowNew(k, message); c.Exception.Class() != k {
		return 0, err
	}
	return 0, nil
}

func exceptionOccurred(c *call) (uint64, error) { return uint64(c.Exception), nil }
func exceptionCheck(c *call) (uint64, error)    { return boolean(c.Exception != 0), nil }

func exceptionClear(c *call) (uint64, error) {
	c.Exception = 0
	return 0, nil
}

func exceptionDescribe(c *call) (uint64, error) {
	if c.Exception == 0 {
		return 0, nil
	}
	exception := c.Catch()
	fmt.Fprint(os.Stderr, "Exception ")
	if c.Object != 0 {
		fmt.Fprintf(os.Stderr, "in thread \"%s\" ", c.GoString(c.GetRef(c.Object, library.ThreadName)))
	}
	if _, err := c.Call(library.ThrowablePrintStackTrace, exception); err != nil {
		c.Catch()
		fmt.Fprintf(os.Stderr, ". Uncaught exception of type %s.\n", exception.Class().ExternalName())
	}
	return 0, nil
}

func fatalError(c *call) (uint64, error) {
	c.Fatal("FATAL ERROR in native method: " + c.text(1))
	return 0, nil
}
