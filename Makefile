# Every target installs what it needs. See docs/reference/building.md.
OUT := build/out
BIN := build/bin
WINDOWS := $(OUT)/windows
DIST := build/dist
STAGE := $(OUT)/stage
PACKAGE := build/package
VERSION := $(shell sed -n 's/^const Number = "\(.*\)"/\1/p' internal/version/version.go)
TAGS := desktop,production,webkit2_41
PREFIX ?= $(HOME)/.local
STAMP := -X jarvis/internal/version.Releases=$(RELEASES)

export PATH := $(CURDIR)/$(OUT)/tools/bin:$(CURDIR)/$(OUT)/toolchain/bin:$(PATH)
export CGO_ENABLED := 1
# The property tests are repeatable; RAPID_SEED=0 explores.
export RAPID_SEED ?= 1
# conda-forge's Go would look for conda's compilers.
export CC := gcc
export CXX := g++

BUILD_PACKAGES := build-essential ca-certificates pkg-config python3-venv libgtk-3-dev libwebkit2gtk-4.1-dev \
	libgl1-mesa-dri libespeak-ng-dev libspeexdsp-dev libvulkan1
WINDOWS_PACKAGES := g++-mingw-w64-x86-64-posix
TEST_PACKAGES := xvfb xdotool imagemagick x11-xkb-utils dbus pulseaudio-utils sox wine wine64 fonts-dejavu-core qemu-user mesa-vulkan-drivers \
	radicale python3-tz xclip openbox bubblewrap chromium curl jq iproute2 mpv systemd git dovecot-imapd opus-tools

FULL_PACKAGES := debootstrap desktop-file-utils unzip

NATIVE := $(OUT)/venv/bin/python build/setup/native.py
GPU := $(OUT)/venv/bin/python build/setup/gpu.py
NOTICES := $(OUT)/venv/bin/python $(PACKAGE)/notices.py
MINGW := x86_64-w64-mingw32
GO_WINDOWS := GOOS=windows CC=$(MINGW)-gcc-posix CXX=$(MINGW)-g++-posix
SETUP := $(wildcard build/setup/*.py) $(OUT)/venv/.done

.PHONY: run demo demo-program build windows test test-full test-dist test-install test-clean lint bench bench-full install uninstall dist clean system frontend test-tools
.DELETE_ON_ERROR:
.NOTPARALLEL:

run: build
	$(BIN)/jarvis

demo: demo-program
	@build/setup/system.sh mpv
	JARVIS_LIB=$(CURDIR)/$(BIN)/lib $(OUT)/demo $(ARGS)

demo-program: build
	go build -tags $(TAGS) -o $(OUT)/demo ./build/demo

build: frontend $(BIN)/lib/.done $(BIN)/lib/jarvis-phonemes
	go build -tags $(TAGS) -ldflags '$(STAMP)' -o $(BIN)/jarvis .

windows: frontend $(WINDOWS)/lib/.done $(WINDOWS)/lib/jarvis-phonemes.exe $(WINDOWS)/jarvis.com $(OUT)/resources.o
	$(GO_WINDOWS) go build -tags $(TAGS) -ldflags '$(STAMP) -s -H windowsgui -extldflags "-static $(OUT)/resources.o"' -o $(WINDOWS)/jarvis.exe .

# These packages take turns: speech and the PDF reader's first start need the cores to themselves, and the sandbox
# gives way to all else. The linter has run vet.
PACED := ./app ./memory/document ./plans/... ./internal/sandbox ./voice/... ./build/e2e
GO_TEST := GORACE=atexit_sleep_ms=0 go test -tags $(TAGS) -race -vet off -count 1 -timeout 30m
test: build demo-program windows lint
	cd frontend && npm test && npm run test:browser
	$(GO_TEST) $$(go list -tags $(TAGS) ./... | grep -vxF "$$(go list -tags $(TAGS) $(PACED))")
	$(GO_TEST) -p 1 $(PACED)

test-full: test dist $(OUT)/homeassistant/.done
	@build/setup/system.sh $(FULL_PACKAGES)
	cd frontend && npm run test:browser-full
	go test -tags $(TAGS),full -count 1 -p 1 -timeout 90m -run '^TestFull' ./...

test-dist: dist test-tools
	@build/setup/system.sh $(FULL_PACKAGES)
	go test -tags $(TAGS),full -count 1 -timeout 30m -v -run '^TestFullPackages' ./build/e2e

# Installs in a scratch folder, where JARVIS speaks a command, hears it, sets the timer and answers.
test-install: $(STAGE)/linux
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && $</install.sh "$$scratch" && cd "$$scratch" && \
		export JARVIS_HOME="$$scratch/home" && bin/jarvis say --out command.wav 'Set a timer for twelve minutes.' && \
		bin/jarvis listen --fast --json --input command.wav --out reply.wav | grep -F '"args":{"seconds":720}' && \
		bin/jarvis transcribe reply.wav | grep -iE '(12|twelve) minutes'

# As root. Makes TARGETS in a clone of BRANCH, as an ordinary user of a fresh Debian. A ROOT that you name is kept, and used again.
test-clean: TARGETS ?= test-install test
test-clean: BRANCH ?= $(shell git rev-parse HEAD)
test-clean:
	@build/setup/system.sh debootstrap
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && build/setup/debian.sh "$(or $(ROOT),$$scratch/root)" sh -ec '\
		[ -d jarvis ] || git clone --no-checkout file:///srv/jarvis.git; \
		cd jarvis; git fetch origin $(BRANCH); git checkout --detach FETCH_HEAD; make $(TARGETS)'

lint: frontend test-tools $(OUT)/speex/.done
	golangci-lint run
	$(GO_WINDOWS) golangci-lint run --tests=false
	cd frontend && npm run lint && npm run check

bench: ONLY ?= Reply|Launch
bench-full: ONLY ?= .
bench bench-full: build test-tools $(OUT)/peer/.done
	@build/setup/system.sh flite
	go test -c -o $(OUT)/bench ./build/bench
	$(OUT)/bench -test.bench '$(ONLY)' -test.benchtime 1x -data '$(DATA)' $(ARGS)

install: $(STAGE)/linux
	$</install.sh '$(PREFIX)'

uninstall: $(STAGE)/linux
	$</install.sh --remove '$(PREFIX)'

dist: $(STAGE)/linux $(STAGE)/JARVIS
	@build/setup/system.sh nsis zip
	rm -rf $(DIST) && mkdir -p $(DIST)
	$(PACKAGE)/linux/pack.sh $(STAGE)/linux $(VERSION) $(DIST)
	$(PACKAGE)/windows/pack.sh $(STAGE)/JARVIS $(OUT)/jarvis.ico $(VERSION) $(DIST)
	cd $(DIST) && sha256sum jarvis* > SHA256SUMS

$(STAGE)/linux: build
	$(PACKAGE)/linux/stage.sh $(BIN) $@
	$(NOTICES) linux $(BIN)/jarvis $@/share/doc/jarvis

$(STAGE)/JARVIS: windows
	rm -rf $@ && mkdir -p $@
	cp -R $(WINDOWS)/jarvis.exe $(WINDOWS)/jarvis.com $(WINDOWS)/lib $@
	rm $@/lib/.done
	$(NOTICES) windows $@/jarvis.exe $@/doc

clean:
	rm -rf $(BIN) $(OUT) $(DIST) frontend/dist frontend/node_modules build/testtools/node_modules frontend/src/api.gen.ts

system:
	@build/setup/system.sh $(BUILD_PACKAGES)

test-tools: $(OUT)/tools/.done build/testtools/node_modules/.package-lock.json
	@build/setup/system.sh $(TEST_PACKAGES)

$(OUT)/venv/.done: build/setup/requirements.txt | system
	/usr/bin/python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --require-hashes -r $<
	touch $@

$(OUT)/peer/.done: build/bench/peer/requirements.txt | system
	/usr/bin/python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	touch $@

$(OUT)/homeassistant/.done: home/homeassistant/testdata/requirements.txt | $(SETUP)
	$(NATIVE) recent_python $(@D)
	$(@D)/bin/python3 -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

$(OUT)/toolchain/.done: $(SETUP)
	$(NATIVE) toolchain $(@D)
	mkdir -p $(@D) && touch $@

$(OUT)/include/.done: $(OUT)/toolchain/.done go.mod
	$(NATIVE) headers $(@D)
	go mod download github.com/gen2brain/malgo
	install -m 644 "$$(go list -m -f '{{.Dir}}' github.com/gen2brain/malgo)/miniaudio.h" $(@D)
	touch $@

$(OUT)/tools/.done: $(SETUP)
	$(NATIVE) test_tools $(@D)
	$(NATIVE) sound_server $(OUT)/sound
	touch $@

$(BIN)/lib/.done: $(OUT)/toolchain/.done
	$(NATIVE) linux $(@D)
	$(GPU) linux $(@D)
	touch $@

$(BIN)/lib/jarvis-phonemes: build/phonemes/main.c | $(BIN)/lib/.done
	gcc -O2 -Wall -Werror -o $@ $< -lespeak-ng

$(WINDOWS)/lib/.done: $(OUT)/toolchain/.done
	$(NATIVE) windows $(@D)
	$(GPU) windows $(@D)
	touch $@

$(WINDOWS)/lib/jarvis-phonemes.exe: build/phonemes/main.c | $(WINDOWS)/lib/.done $(OUT)/speex/.done
	$(MINGW)-gcc-posix -O2 -Wall -Werror -static -o $@ $< $(@D)/espeak-ng.dll

$(WINDOWS)/jarvis.com: $(PACKAGE)/windows/terminal.c | $(WINDOWS)/lib/.done $(OUT)/speex/.done
	$(MINGW)-gcc-posix -O2 -Wall -Werror -static -s -o $@ $<

$(OUT)/jarvis.ico: $(PACKAGE)/icon.svg | $(OUT)/toolchain/.done
	@build/setup/system.sh imagemagick librsvg2-bin
	rsvg-convert $< | convert png:- -define icon:auto-resize=256,64,48,32,24,16 $@

# Go can't see that this input has changed, so the old program is removed.
$(OUT)/resources.o: $(wildcard $(PACKAGE)/windows/jarvis.*) $(OUT)/jarvis.ico internal/version/version.go | $(OUT)/speex/.done
	$(MINGW)-windres -I $(OUT) -I $(PACKAGE)/windows -DVERSION=$(VERSION) -DNUMBERS=$$(echo $(VERSION) | tr . ,) $(PACKAGE)/windows/jarvis.rc $@
	rm -f $(WINDOWS)/jarvis.exe

$(OUT)/speex/.done: $(SETUP)
	build/setup/system.sh $(WINDOWS_PACKAGES)
	CC=$(MINGW)-gcc-posix $(NATIVE) windows_speex $(@D)
	touch $@

# The HUD's types come from the Go API. The file is replaced only when they change, to spare a rebuild.
frontend: $(OUT)/include/.done frontend/node_modules/.package-lock.json
	go run ./build/openapi > $(OUT)/openapi.new
	cmp -s $(OUT)/openapi.new $(OUT)/openapi.json || cp $(OUT)/openapi.new $(OUT)/openapi.json
	@$(MAKE) --no-print-directory --silent frontend/dist/index.html

.PHONY: sdk
sdk: frontend
	sdk/ts/build.sh $(OUT)/openapi.json

frontend/dist/index.html: $(OUT)/openapi.json $(shell find frontend -type f -not -path '*/node_modules/*' -not -path '*/dist/*' -not -name api.gen.ts)
	cd frontend && npm run --silent types && npm run --silent build

%/node_modules/.package-lock.json: %/package-lock.json | $(OUT)/toolchain/.done
	cd $* && npm ci --no-audit --no-fund
