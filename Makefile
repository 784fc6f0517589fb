# Lungo needs no C compiler, and starts faster without cgo.
export CGO_ENABLED := 0
# With the same flags throughout, the commands, the tests and the checkers share one compilation.
export GOFLAGS += -trimpath

.PHONY: all lungo lungoctl dist jdk demo test test-cases bench lint clean

all: lungo lungoctl

# Builds ./lungo.
lungo:
	go build $(STAMP) -o lungo ./cmd/lungo

# Builds ./lungoctl, the tool for diagnostics and installation.
lungoctl:
	go build $(STAMP) -o lungoctl ./cmd/lungoctl

# Builds a tarball and a .deb in build/dist. They are named after the commit, whatever GOFLAGS says.
dist: STAMP = -buildvcs=auto
dist: all
	packaging/build

# Installs a JDK if there is none, and says so first.
jdk: lungo
	@scripts/ensure-jdk

demo: jdk
	./lungo examples/Hello.java

test: jdk
	go test -timeout 30m ./...

# Runs only the Java programs, once each. It is the quick test of another JDK, named by JAVA_HOME.
test-cases:
	go test -timeout 30m -short ./e2e -run TestCases

# Compares Lungo with the JDK's own java. For example: make bench BENCH='-runs 3 start apps/h2'
bench: jdk
	go run ./cmd/lungo-bench $(BENCH)

lint:
	go vet ./...
	golangci-lint run ./...
	tsc -p internal/ctl/console/page

clean:
	rm -rf lungo lungoctl build
