package android

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"jarvis/agent/tool"
	"jarvis/brain/skilltest"
	"jarvis/internal/download"
	"jarvis/internal/picture"
	"jarvis/internal/settings"
	"jarvis/internal/testbed"
)

// The stand-ins keep their state in the SDK's folder. A TV is always connected, and must be left alone.
const (
	adb = `cd "$ANDROID_HOME"
case "$*" in
start-server) ;;
devices) printf 'List of devices attached\r\ntv.test:5555\tdevice\r\n'; [ ! -e on ] || printf 'emulator-5554\tdevice\r\n';;
"-s emulator-5554 shell getprop sys.boot_completed") echo 1;;
"-s emulator-5554 emu kill") rm on;;
"-s emulator-5554 exec-out screencap -p") echo '[Warning] Multiple displays'; cat screen.png;;
"-s emulator-5554 install -r -t "*old.apk) echo 'Failure [INSTALL_FAILED_OLDER_SDK]';;
"-s emulator-5554 install -r -t "*) cat "$6" >installed; echo Success;;
*) exit 1;;
esac`
	emulator = `case "$*" in -list-avds) printf 'INFO    | Storing crashdata\nPixel_8\n';; "-avd Pixel_8") touch "$ANDROID_HOME/on";; *) exit 1;; esac`
	gradlew  = `case "$1" in
assemble*) out=app/build/outputs/apk/$(echo "${1#assemble}" | tr DR dr); mkdir -p $out; echo "$1$SOME_TOKEN" >$out/app.apk;;
test) printf '> Task :app:compile\nSumTest > adds FAILED\n'; printf '* What went wrong:\nThere were failing tests.\n* Try:\n' >&2; exit 1;;
*) [ "$ANDROID_SERIAL" = emulator-5554 ];;
esac`
)

type bed struct {
	*skilltest.Owner
	t      *testing.T
	folder string
	notice tool.Notice
}

func newBed(t *testing.T) *bed {
	b := &bed{t: t, folder: t.TempDir()}
	var screen bytes.Buffer
	testbed.Must(t, png.Encode(&screen, image.NewGray(image.Rect(0, 0, 8, 8))))
	for path, text := range map[string]string{
		"platform-tools/adb": "#!/bin/sh\n" + adb, "emulator/emulator": "#!/bin/sh\n" + emulator, "screen.png": screen.String(), "old.apk": "",
		"Shop Front/gradlew": gradlew, "chat/package.json": `{"dependencies": {"expo": "~54"}}`,
		"bin/npx": "#!/bin/sh\n[ \"$3\" = prebuild ] && mkdir android && cp '../Shop Front/gradlew' android",
	} {
		path = filepath.Join(b.folder, path)
		testbed.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		testbed.Must(t, os.WriteFile(path, []byte(text), 0o700))
	}
	t.Setenv("PATH", b.folder+"/bin:"+os.Getenv("PATH"))
	t.Setenv("SOME_TOKEN", "secret")
	skill := New(Parts{
		Pictures: picture.Folder(t.TempDir()), Now: time.Now,
		Background: func(_ string, work func(context.Context, func(download.Progress)) tool.Notice) {
			b.notice = work(t.Context(), nil)
		},
	})
	skill.Settings.(*settings.Section[Settings]).Set(Settings{SDK: b.folder, Projects: []string{b.folder + "/Shop Front", b.folder + "/chat"}})
	b.Owner = skilltest.New(t, time.Now, skill)
	return b
}

func (b *bed) told(want string) {
	b.t.Helper()
	if b.notice.Text != want {
		b.t.Errorf("told %q, want %q", b.notice.Text, want)
	}
}

func TestTheEmulator(t *testing.T) {
	b := newBed(t)
	b.Expect("take a screenshot of the emulator", errNoDevice.Error())
	b.Expect("start the Android emulator", "I'm starting the emulator.")
	b.told("The emulator is ready.")
	if got := b.Say("screenshot the emulator"); !strings.Contains(got, "](picture:") {
		t.Errorf("got %q", got)
	}
	b.Call("android_install", tool.Args{"apk": b.folder + "/old.apk"})
	b.told("Installing it failed.\n\n```\nFailure [INSTALL_FAILED_OLDER_SDK]\n```")
	if b.Expect("stop the emulator", "The emulator is off."); exists(b.folder + "/on") {
		t.Error("it still runs")
	}
}

func TestBuildingAndTesting(t *testing.T) {
	b := newBed(t)
	b.Expect("build the Android app", "Say which project: Shop Front or chat.")
	b.Expect("install the chat app", "chat has no release APK; build it first, and check that it is an app and not a library.")
	for name, want := range map[string]string{"Shop Front": "assembleDebug\n", "chat": "assembleRelease\n"} {
		b.Expect("build the "+name+" app and install it", "I'm building "+name+".")
		b.told(name + " is built, as app.apk. It's installed on emulator-5554.")
		if got, _ := os.ReadFile(b.folder + "/installed"); string(got) != want {
			t.Errorf("installed %q", got)
		}
	}
	b.Say("test the shopfront app")
	if b.told("The tests of Shop Front failed.\n\n```\nSumTest > adds FAILED\nThere were failing tests.\n```"); b.notice.Marks != tool.Untrusted {
		t.Error("the project's output isn't marked")
	}
	b.Say("test the shop front app on the emulator")
	b.told("The tests of Shop Front ended with no failure.")
	b.Expect("build a weather app", "")
}

func TestASpokenYesRunsNoScript(t *testing.T) {
	b := newBed(t)
	for _, name := range []string{"android_build", "android_test", "android_install"} {
		voice := tool.Caller{Origin: tool.Voice}
		_, asked := b.Dispatcher.Dispatch(t.Context(), voice, tool.Call{Tool: name, Args: tool.Args{"project": "chat"}})
		if _, err := b.Dispatcher.Decide(t.Context(), asked.ID, voice, tool.Yes); err == nil || !strings.Contains(asked.Question, "chat") {
			t.Errorf("%q took a spoken yes", asked.Question)
		}
	}
}
