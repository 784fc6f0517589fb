// Command jni times the calls of package lungo's benchmarks the usual way: through cgo and JNI into
// HotSpot. See docs/embedding.md for how to run it. It is a module of its own, because it needs C.
package main

/*
#cgo LDFLAGS: -ljvm
#include <jni.h>
#include <stdlib.h>

static JavaVM *vm;
static jclass fixture;
static jmethodID addID, echoID, lastID;

static int start(char *classPath) {
	JavaVMOption option = {classPath};
	JavaVMInitArgs args = {JNI_VERSION_10, 1, &option};
	JNIEnv *env;
	if (JNI_CreateJavaVM(&vm, (void **)&env, &args) != JNI_OK) return 0;
	if (!(fixture = (*env)->FindClass(env, "Fixture"))) return 0;
	fixture = (*env)->NewGlobalRef(env, fixture);
	addID = (*env)->GetStaticMethodID(env, fixture, "add", "(II)I");
	echoID = (*env)->GetStaticMethodID(env, fixture, "echo", "(Ljava/lang/String;)Ljava/lang/String;");
	lastID = (*env)->GetStaticMethodID(env, fixture, "last", "([B)I");
	return 1;
}

// A goroutine may be on any thread, so each call finds its own JNIEnv, in the cheapest way.
static JNIEnv *current(void) {
	static __thread JNIEnv *env;
	if (!env) (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL);
	return env;
}

static void check(JNIEnv *env) { if ((*env)->ExceptionCheck(env)) abort(); }

static void nothing(void) {}

static jint add(jint a, jint b) {
	JNIEnv *env = current();
	jint sum = (*env)->CallStaticIntMethod(env, fixture, addID, a, b);
	check(env);
	return sum;
}

// The text is ASCII and ends in a zero. It is overwritten with the result.
static jint echo(char *text) {
	JNIEnv *env = current();
	jstring in = (*env)->NewStringUTF(env, text), out = (*env)->CallStaticObjectMethod(env, fixture, echoID, in);
	check(env);
	jint n = (*env)->GetStringLength(env, out);
	(*env)->GetStringUTFRegion(env, out, 0, n, text);
	(*env)->DeleteLocalRef(env, in);
	(*env)->DeleteLocalRef(env, out);
	return n;
}

static jint last(jbyte *data, jint n) {
	JNIEnv *env = current();
	jbyteArray array = (*env)->NewByteArray(env, n);
	(*env)->SetByteArrayRegion(env, array, 0, n, data);
	jint result = (*env)->CallStaticIntMethod(env, fixture, lastID, array);
	check(env);
	(*env)->DeleteLocalRef(env, array);
	return result;
}
*/
import "C"

import (
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"unsafe"
)

func main() {
	if len(os.Args) != 2 || C.start(C.CString("-Djava.class.path="+os.Args[1])) == 0 {
		log.Fatal("usage: jni DIRECTORY, where the directory holds Fixture.class")
	}
	text, buffer, data := strings.Repeat("a", 32), make([]byte, 64), []byte(strings.Repeat("a", 1<<20))
	report("EmptyC", func() { C.nothing() })
	report("Static", func() { C.add(1, 2) })
	report("String", func() {
		buffer[copy(buffer, text)] = 0
		text = string(buffer[:C.echo((*C.char)(unsafe.Pointer(&buffer[0])))])
	})
	report("Megabyte", func() { C.last((*C.jbyte)(unsafe.Pointer(&data[0])), C.jint(len(data))) })
}

func report(name string, call func()) {
	result := testing.Benchmark(func(b *testing.B) {
		for b.Loop() {
			call()
		}
	})
	fmt.Printf("%-10s%s\t%s\n", name, result, result.MemString())
}
