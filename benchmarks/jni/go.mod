module github.com/lungo-vm/lungo/benchmarks/jni

go 1.26.0
