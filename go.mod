module github.com/lungo-vm/lungo

go 1.26.0
