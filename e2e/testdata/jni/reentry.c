#include <jni.h>
#include <stdarg.h>

static jmethodID mix, name, half, down;

JNIEXPORT void JNICALL Java_Reentry_prepare(JNIEnv *e, jclass c) {
    mix = (*e)->GetMethodID(e, c, "mix", "(IJZLjava/lang/Object;IJLjava/lang/Object;I)J");
    name = (*e)->GetMethodID(e, c, "name", "(I)Ljava/lang/String;");
    half = (*e)->GetStaticMethodID(e, c, "half", "(I)D");
    down = (*e)->GetStaticMethodID(e, c, "down", "(II)Ljava/lang/String;");
}

static jlong through_list(JNIEnv *e, jobject self, ...) {
    va_list list;
    va_start(list, self);
    jlong result = (*e)->CallLongMethodV(e, self, mix, list);
    va_end(list);
    return result;
}

JNIEXPORT jlong JNICALL Java_Reentry_call(JNIEnv *e, jobject self, jint form, jint n, jobject o) {
    jlong big = (jlong) n << 33;
    jvalue values[] = {{.i = n}, {.j = big}, {.j = 0x100 | (n & 1)}, {.l = o}, {.i = -n}, {.j = -big}, {.l = 0}, {.i = 7}};
    switch (form) {
    case 0: return (*e)->CallLongMethod(e, self, mix, n, big, n & 1, o, -n, -big, NULL, 7);
    case 1: return through_list(e, self, n, big, n & 1, o, -n, -big, NULL, 7);
    case 2: return (*e)->CallLongMethodA(e, self, mix, values);
    default: return 2 * (*e)->CallStaticDoubleMethod(e, (*e)->GetObjectClass(e, self), half, n);
    }
}

/* Keeps the first result across a second call, which may collect or throw. */
JNIEXPORT jobject JNICALL Java_Reentry_first(JNIEnv *e, jobject self, jint n) {
    jobject first = (*e)->CallObjectMethod(e, self, name, n);
    if ((*e)->ExceptionCheck(e)) return 0;
    (*e)->CallObjectMethod(e, self, name, n + 1);
    return first;
}

JNIEXPORT jobject JNICALL Java_Reentry_descend(JNIEnv *e, jclass c, jint depth, jint n) {
    if (depth == 0 && n % 100 == 1) return (*e)->NewStringUTF(e, "from C");
    return (*e)->CallStaticObjectMethod(e, c, down, depth, n);
}
