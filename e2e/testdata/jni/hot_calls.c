#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>

#define J (*env)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_HotCalls_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define WIDE "(ZBCSIJFDLjava/lang/Object;[[I[Ljava/lang/String;FFFFFFFDJ)D"

static JavaVM *vm;
static jclass hot, box;
static jmethodID wide, act, apply, secret, name, make, nothing;

NATIVE(void, prepare) {
    J->GetJavaVM(env, &vm);
    hot = J->NewGlobalRef(env, self);
    box = J->NewGlobalRef(env, J->FindClass(env, "HotCalls$Box"));
    wide = J->GetStaticMethodID(env, self, "wide", WIDE);
    act = J->GetStaticMethodID(env, self, "act", "(II)Ljava/lang/Object;");
    nothing = J->GetStaticMethodID(env, self, "nothing", "()V");
    apply = J->GetMethodID(env, J->FindClass(env, "java/util/function/IntUnaryOperator"), "applyAsInt", "(I)I");
    secret = J->GetMethodID(env, box, "secret", "()B");
    name = J->GetMethodID(env, box, "name", "()Ljava/lang/String;");
    make = J->GetMethodID(env, box, "<init>", "(I)V");
}

static jdouble byList(JNIEnv *env, ...) {
    va_list list;
    va_start(list, env);
    jdouble result = J->CallStaticDoubleMethodV(env, hot, wide, list);
    va_end(list);
    return result;
}

NATIVE(jdouble, passAll, jint form, jint i, jobject o) {
#define ALL 2, (jbyte)i, (jchar)-i, (jshort)-i, i, -(1LL << 40), 1.5f, 2.5, o, NULL, NULL, 1.f, 2.f, 3.f, 4.f, 5.f, 6.f, 7.f, 8.5, 9LL
    jvalue a[] = {{.z = 1}, {.b = i}, {.c = -i}, {.s = -i}, {.i = i}, {.j = -(1LL << 40)}, {.f = 1.5f}, {.d = 2.5}, {.l = o}, {.l = NULL}, {.l = NULL},
                  {.f = 1}, {.f = 2}, {.f = 3}, {.f = 4}, {.f = 5}, {.f = 6}, {.f = 7}, {.d = 8.5}, {.j = 9}};
    return form == 0 ? J->CallStaticDoubleMethod(env, self, wide, ALL) : form == 1 ? byList(env, ALL) : J->CallStaticDoubleMethodA(env, self, wide, a);
}

NATIVE(jlong, dispatch, jobject f, jobject b, jint i) {
    return J->CallIntMethod(env, f, apply, i) + J->CallByteMethod(env, b, secret) + 10 * J->GetStringLength(env, J->CallObjectMethod(env, b, name)) +
           1000 * J->GetStringLength(env, J->CallNonvirtualObjectMethod(env, b, box, name));
}

NATIVE(jobject, construct, jint value) { return J->NewObject(env, box, make, value); }

/* Holds local references across two calls, either of which may need the VM. */
NATIVE(jobjectArray, around, jint first, jint second, jint depth) {
    jobjectArray all = J->NewObjectArray(env, 3, J->FindClass(env, "java/lang/Object"), NULL);
    jobject before = J->NewStringUTF(env, "before"), a = J->CallStaticObjectMethod(env, self, act, first, depth);
    if (J->ExceptionCheck(env)) return a;
    J->CallStaticVoidMethod(env, self, nothing);
    jobject b = J->CallStaticObjectMethod(env, self, act, second, depth);
    if (J->ExceptionCheck(env)) J->ExceptionClear(env);
    J->SetObjectArrayElement(env, all, 0, before);
    J->SetObjectArrayElement(env, all, 1, a);
    J->SetObjectArrayElement(env, all, 2, b);
    return all;
}

/* The same with nothing before the call that needs the VM. */
NATIVE(jobject, straight, jint what, jint depth) {
    jobject before = J->NewStringUTF(env, "straight"), result = J->CallStaticObjectMethod(env, self, act, what, depth);
    return result || J->ExceptionCheck(env) ? result : before;
}

NATIVE(jstring, echo, jstring text) {
    jboolean copied = JNI_FALSE;
    const char *chars = J->GetStringUTFChars(env, text, &copied);
    jstring result = copied && strlen(chars) >= (size_t)J->GetStringLength(env, text) ? J->NewStringUTF(env, chars) : NULL;
    J->ReleaseStringUTFChars(env, text, chars);
    return result;
}

NATIVE(jobject, buffer, jint length) {
    static char text[] = "0123456789";
    return J->NewDirectByteBuffer(env, text, length);
}

NATIVE(void, store, jobject b, jobjectArray array, jint index, jint length) {
    static jfieldID held;
    if (!held) held = J->GetFieldID(env, box, "held", "Ljava/lang/Object;");
    jlongArray fresh = J->NewLongArray(env, length);
    if (fresh == NULL) return;
    J->SetObjectField(env, b, held, J->NewLocalRef(env, fresh));
    J->SetObjectArrayElement(env, array, index, fresh);
    if (J->ExceptionCheck(env)) return;
    if (!J->IsSameObject(env, fresh, J->GetObjectArrayElement(env, array, index)) || J->IsSameObject(env, fresh, NULL) ||
        !J->IsSameObject(env, J->GetObjectClass(env, b), box))
        J->SetObjectField(env, b, held, NULL);
}

static volatile jlong counts[2];

static jlong count(int which) {
    jlong seen = counts[which];
    for (volatile int i = 0; i < 50; i++) {}
    return counts[which] = seen + 1;
}

NATIVE(jlong, countStatic) { return count(0); }
NATIVE(jdouble, countOwn) { return count(1); }
NATIVE(jobject, locked, jint what) { return J->CallStaticObjectMethod(env, hot, act, what, 0); }

static void *visitor(void *sum) {
    JNIEnv *env, *again;
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    for (int i = 0; i < 2000; i++) {
        jobject b = J->NewObject(env, box, make, i);
        J->DeleteLocalRef(env, J->CallStaticObjectMethod(env, hot, act, i % 500 == 0, 0));
        *(jint *)sum += J->CallByteMethod(env, b, secret) + ((*vm)->AttachCurrentThread(vm, (void **)&again, NULL) == JNI_OK && again == env) +
                        ((*vm)->GetEnv(vm, (void **)&again, JNI_VERSION_1_8) == JNI_OK && again == env);
        J->DeleteLocalRef(env, b);
    }
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(jint, visit) {
    pthread_t thread;
    jint sum = 0;
    pthread_create(&thread, NULL, visitor, &sum);
    pthread_join(thread, NULL);
    return sum;
}
