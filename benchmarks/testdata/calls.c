#include <jni.h>

JNIEXPORT jint JNICALL Java_calls_Jni_mix(JNIEnv *env, jclass class, jint a, jint b) { return a * 31 + b; }

JNIEXPORT jint JNICALL Java_calls_Jni_callBack(JNIEnv *env, jobject self, jint times) {
    jmethodID next = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "next", "(I)I");
    jint value = 0;
    for (jint i = 0; i < times && !(*env)->ExceptionCheck(env); i++) value = (*env)->CallIntMethod(env, self, next, value);
    return value;
}

JNIEXPORT int mix(int a, int b) { return a * 31 + b; }
