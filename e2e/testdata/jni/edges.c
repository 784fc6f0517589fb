#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define J (*env)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Edges_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)

static JavaVM *vm;
static jint envInConstructor = 99;

__attribute__((constructor)) static void construct(void) {
    jsize count;
    JNIEnv *env;
    JNI_GetCreatedJavaVMs(&vm, 1, &count);
    envInConstructor = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6);
}

static jint registerOne(JNIEnv *env, jclass c, char *name, char *descriptor) {
    return J->RegisterNatives(env, c, &(JNINativeMethod){name, descriptor, abort}, 1);
}

NATIVE(void, fail, jint which, jintArray ints, jobjectArray table) {
    jint out[8];
    switch (which) {
    case 0: J->GetIntArrayRegion(env, ints, -1, 1, out); break;
    case 1: J->SetIntArrayRegion(env, ints, 1, -1, out); break;
    case 2: J->GetIntArrayRegion(env, ints, 1, 0x7fffffff, out); break;
    case 3: J->GetIntArrayRegion(env, ints, 4, 0, NULL); break;
    case 4: J->SetObjectArrayElement(env, table, 1, ints); break;
    case 5: J->GetObjectArrayElement(env, table, 2); break;
    case 6: J->NewIntArray(env, -3); break;
    case 7: J->GetMethodID(env, self, "nowhereToBeFound", "()V"); break;
    case 8: J->GetMethodID(env, self, "visit", "()I"); break;
    case 9: J->GetStaticFieldID(env, self, "nowhereToBeFound", "I"); break;
    case 10: J->GetFieldID(env, self, "nowhereToBeFound", "I"); break;
    case 11: J->FindClass(env, "java.lang.String"); break;
    case 12: registerOne(env, self, "visit", "()I"); break;
    case 13: J->ThrowNew(env, J->FindClass(env, "java/lang/Error"), ""); break;
    case 14: J->ThrowNew(env, J->FindClass(env, "java/lang/Error"), NULL); break;
    case 15: J->MonitorExit(env, ints); break;
    case 16: J->CallIntMethod(env, NULL, J->GetMethodID(env, self, "hashCode", "()I")); break;
    case 17: J->DefineClass(env, NULL, NULL, (jbyte *)"\xca\xfe\xba\xbe", 4); break;
    }
}

NATIVE(jstring, members, jobject child) {
    jclass c = J->GetObjectClass(env, child), named = J->FindClass(env, "Edges$Named");
    J->FindClass(env, "Edges$Lazy");
    jstring name = J->CallObjectMethod(env, child, J->GetMethodID(env, c, "name", "()Ljava/lang/String;"));
    jstring tag = J->CallObjectMethod(env, child, J->GetMethodID(env, named, "tag", "()Ljava/lang/String;"));
    jfieldID hidden = J->GetFieldID(env, c, "hidden", "I");
    char out[100];
    snprintf(out, sizeof out, "%d %d %d %d %d %d %d %d", J->GetStringLength(env, name), J->GetStringLength(env, tag),
             J->GetIntField(env, child, J->FromReflectedField(env, J->ToReflectedField(env, c, hidden, JNI_FALSE))),
             J->GetStaticIntField(env, c, J->GetStaticFieldID(env, c, "hidden", "I")),
             J->GetStaticIntField(env, c, J->GetStaticFieldID(env, c, "shared", "I")),
             J->GetStaticIntField(env, c, J->GetStaticFieldID(env, c, "CONSTANT", "I")),
             J->GetSuperclass(env, named) == NULL, J->GetObjectRefType(env, self));
    J->DeleteLocalRef(env, self);
    return J->NewStringUTF(env, out);
}

NATIVE(jint, keepPending, jstring text) {
    const char *chars = J->GetStringUTFChars(env, text, NULL);
    jobject global = J->NewGlobalRef(env, text);
    J->MonitorEnter(env, text);
    J->ThrowNew(env, J->FindClass(env, "java/lang/IllegalStateException"), chars);
    J->ReleaseStringUTFChars(env, text, chars);
    J->MonitorExit(env, text);
    J->PushLocalFrame(env, 1);
    J->PopLocalFrame(env, J->ExceptionOccurred(env));
    J->DeleteGlobalRef(env, global);
    return 0;
}

NATIVE(jdouble, many, jint a, jlong b, jint c, jlong d, jint e, jlong f, jint g, jfloat h) {
    jmethodID sum = J->GetStaticMethodID(env, self, "sum", "(IDJFIDJFIDJFIDJFIDJF)D");
    return J->CallStaticDoubleMethod(env, self, sum, a, 0.5, b, 1.5f, c, 2.5, d, 3.5f, e, 4.5, f, 5.5f, g, 6.5, -b, 7.5f, -a, 9.5, -d, h);
}

NATIVE(jint, truth, jint value) { return value; }
NATIVE(jobject, empty) { return J->NewDirectByteBuffer(env, &vm, 0); }
NATIVE(jobject, module, jclass c) { return J->GetModule(env, c); }

NATIVE(jstring, region, jstring text, jint start, jint length) {
    char out[] = "..........";
    J->GetStringUTFRegion(env, text, start, length, out);
    return J->NewStringUTF(env, out);
}

/* Deletes the older of two references, so that what is free is never the newest. */
NATIVE(jlong, churnLocals, jobject node, jint count) {
    jfieldID next = J->GetFieldID(env, J->GetObjectClass(env, node), "next", "LEdges$Node;");
    jobject held = NULL;
    jlong found = 0;
    for (jint i = 0; i < count; i++) {
        jobject fresh = J->GetObjectField(env, node, next);
        J->DeleteLocalRef(env, held);
        found += (held = fresh) != NULL;
    }
    return found;
}

NATIVE(jlong, walk, jobject head, jint rounds) {
    jclass c = J->GetObjectClass(env, head);
    jfieldID next = J->GetFieldID(env, c, "next", "LEdges$Node;"), value = J->GetFieldID(env, c, "value", "I");
    jfieldID bytes = J->GetFieldID(env, c, "bytes", "[B");
    jlong sum = 0;
    while (rounds-- > 0) {
        for (jobject n = head; n; n = J->GetObjectField(env, n, next)) {
            jbyte pair[2];
            jbyteArray array = J->GetObjectField(env, n, bytes);
            J->GetByteArrayRegion(env, array, 14, 2, pair);
            pair[1]++;
            J->SetByteArrayRegion(env, array, 14, 2, pair);
            J->SetIntField(env, n, value, J->GetIntField(env, n, value) + J->GetArrayLength(env, array));
            J->DeleteLocalRef(env, array);
            sum += J->GetIntField(env, n, value) + pair[1];
        }
    }
    return sum;
}

NATIVE(jobject, either, jint which, jdouble a, jobject first, jlong b, jfloat c, jshort d, jchar e, jobject second, jdouble f, jobject none) {
    if (a != 0.5 || b != -(1LL << 40) || c != 1.5f || d != -2 || e != 0xffff || f != 2.5 || none != NULL) return self;
    if (which == 3) J->ThrowNew(env, J->FindClass(env, "java/lang/IllegalStateException"), NULL);
    return which == 0 ? first : which == 1 ? second : NULL;
}

NATIVE(jint, narrow, jint value) { return value; }

static jint one(JNIEnv *env, jclass c) { return 1; }
static jint two(JNIEnv *env, jclass c) { return 2; }

NATIVE(void, register, jint which) {
    if (which == 2) J->UnregisterNatives(env, self);
    else J->RegisterNatives(env, self, &(JNINativeMethod){"current", "()I", which == 1 ? two : one}, 1);
}

NATIVE(jdouble, pause, jobject node, jint microseconds) {
    static jfieldID value;
    if (!value) value = J->GetFieldID(env, J->GetObjectClass(env, node), "value", "I");
    if (microseconds > 0) usleep(microseconds);
    return J->GetIntField(env, node, value) + 0.5;
}

NATIVE(jstring, process) {
    int (*format)(char *, size_t, const char *, ...) = dlsym(RTLD_DEFAULT, "jio_snprintf");
    char text[64], cut[4], out[160];
    int length = format(text, sizeof text, "%d %g %s %d %d %g", 1, 2.5, "three", 4, 5, 6.5), cutLength = format(cut, sizeof cut, "%s", "four");
    int ends[2];
    int broken = pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "x", 1) < 0 && errno == EPIPE;
    void *unused;
    snprintf(out, sizeof out, "%s (%d) %s (%d) pipe=%d constructor=%d version=%d detach=%d", text, length, cut, cutLength, broken,
             envInConstructor, (*vm)->GetEnv(vm, &unused, 0x10003), (*vm)->DetachCurrentThread(vm));
    return J->NewStringUTF(env, out);
}

static pthread_key_t key;
static jint visited;

static void detach(void *unused) { visited += (*vm)->DetachCurrentThread(vm) == JNI_OK ? 10 : 20; }

static void *visitor(void *edges) {
    JNIEnv *env;
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, NULL) == JNI_OK) {
        pthread_setspecific(key, env);
        visited = J->CallStaticIntMethod(env, edges, J->GetStaticMethodID(env, edges, "visit", "()I"));
    }
    return NULL;
}

NATIVE(jint, visitOnSmallStack) {
    pthread_t thread;
    pthread_attr_t small;
    pthread_key_create(&key, detach);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 200 << 10);
    pthread_create(&thread, &small, visitor, J->NewGlobalRef(env, self));
    pthread_join(thread, NULL);
    return visited;
}

static void farewell(void) { printf("from atexit\n"); }

NATIVE(void, leaveOutput) {
    printf("left in C's buffer\n");
    atexit(farewell);
}

NATIVE(jint, crash, jint how) {
    volatile char frame[1000] = {how};
    return how == 0 ? *(volatile int *)8 : Java_Edges_crash(env, self, how) + frame[0];
}
