# Lungo needs no C compiler, and starts faster without cgo.
export CGO_ENABLED := 0

.PHONY: lungo jdk demo test bench lint clean

# Builds ./lungo.
lungo:
	go build -trimpath -o lungo ./cmd/lungo

# Installs a JDK if there is none, and says so first.
jdk: lungo
	@scripts/ensure-jdk

demo: jdk
	./lungo examples/Hello.java

test: jdk
	go test -timeout 30m ./...

# Compares Lungo with the JDK's own java. For example: make bench BENCH='-runs 3 start apps/h2'
bench: jdk
	go run ./cmd/lungo-bench $(BENCH)

lint:
	go vet ./...
	golangci-lint run ./...

clean:
	rm -rf lungo build
