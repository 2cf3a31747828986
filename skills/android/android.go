// Package android is the skill of building, testing and trying Android apps.
package android

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/download"
	"jarvis/internal/picture"
	"jarvis/internal/problem"
	"jarvis/internal/process"
	"jarvis/internal/settings"
)

// Name is the skill's, and that of its progress.
const Name = "android"

const longestJob = time.Hour

//go:embed *.toml
var phrasings embed.FS

// Settings are the [android] section.
type Settings struct {
	SDK      string   `toml:"sdk" doc:"The Android SDK's folder, if ANDROID_HOME doesn't name it."`
	AVD      string   `toml:"avd" doc:"The virtual device to start, if not the first."`
	Device   string   `toml:"device" doc:"The serial number of the device to use, if not the emulator or the one phone."`
	Projects []string `toml:"projects" doc:"The folders of your Gradle and Expo projects."`
}

// Parts are what the skill works with.
type Parts struct {
	Pictures   picture.Folder
	Now        func() time.Time
	Background tool.Background
}

type android struct {
	Parts
	settings *settings.Section[Settings]
	busy     atomic.Bool
}

// New makes the skill.
func New(parts Parts) tool.Skill {
	a := &android{Parts: parts, settings: settings.Of(func() Settings { return Settings{} })}
	// A project's scripts run outside any sandbox, and an APK on the owner's phone.
	build := tool.New("android_build", tool.Confirm, "Build an Android project with Gradle or Expo, and perhaps install it.", a.build)
	test := tool.New("android_test", tool.Confirm, "Run an Android project's tests.", a.test)
	install := tool.New("android_install", tool.Confirm, "Install an APK, or a project's last build, on the emulator or phone.", a.install)
	build.ByHand, test.ByHand, install.ByHand = true, true, true
	return tool.Skill{
		Name: Name, Does: "build Android apps",
		Tools: []tool.Tool{
			tool.New("android_emulator", tool.Act, "Start or stop the Android emulator.", a.emulator),
			tool.New("android_screenshot", tool.Read, "Take a screenshot of the Android emulator or phone.", a.screenshot),
			build, test, install,
		},
		Phrasings: phrasings,
		Slots: map[string]tool.Slot{"project": func(words []string, _ time.Time) (any, bool) {
			_, err := a.project(strings.Join(words, " "))
			return strings.Join(words, " "), err == nil
		}},
		Settings: a.settings,
		Check: func(context.Context) (string, error) {
			kit, err := a.sdk()
			return kit.folder, err
		},
	}
}

func (a *android) sdk() (sdk, error) {
	s := a.settings.Get()
	kit := sdk{folder: cmp.Or(s.SDK, os.Getenv("ANDROID_HOME"), os.Getenv("ANDROID_SDK_ROOT")), avd: s.AVD, serial: s.Device}
	if kit.folder == "" {
		return kit, problem.Wrap(tool.ErrNotSetUp, "Android isn't set up yet; give the SDK's folder as android.sdk.")
	}
	if _, err := process.Find(kit.adb().Program); err != nil {
		return kit, problem.Wrap(err, "There is no adb in %s; install the SDK's platform tools, or correct android.sdk.", kit.folder)
	}
	return kit, nil
}

// later does one job at a time, and tells what came of it.
func (a *android) later(reply string, job func(context.Context, sdk) (string, error)) (tool.Result, error) {
	kit, err := a.sdk()
	if err != nil {
		return tool.Result{}, err
	}
	if !a.busy.CompareAndSwap(false, true) {
		return tool.Result{}, problem.New("I'm still on the last Android job; ask again when I've told you how it went.")
	}
	a.Background(Name, func(ctx context.Context, _ func(download.Progress)) tool.Notice {
		defer a.busy.Store(false)
		ctx, cancel := context.WithTimeout(ctx, longestJob)
		defer cancel()
		text, err := job(ctx, kit)
		if err != nil {
			return tool.Notice{Text: strings.TrimSpace(text + " " + problem.Report(err)), Marks: tool.Untrusted} // It quotes the project's output.
		}
		return tool.Notice{Text: text}
	})
	return tool.Result{Reply: reply}, nil
}

type emulatorArgs struct {
	On bool `json:"on"`
}

func (a *android) emulator(ctx context.Context, args emulatorArgs) (tool.Result, error) {
	if args.On {
		return a.later("I'm starting the emulator.", func(ctx context.Context, kit sdk) (string, error) {
			if _, err := kit.boot(ctx); err != nil {
				return "", err
			}
			return "The emulator is ready.", nil
		})
	}
	kit, err := a.sdk()
	if err != nil {
		return tool.Result{}, err
	}
	if err := kit.halt(ctx); err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Reply: "The emulator is off."}, nil
}

func (a *android) screenshot(ctx context.Context, _ struct{}) (tool.Result, error) {
	kit, err := a.sdk()
	if err != nil {
		return tool.Result{}, err
	}
	data, err := kit.screenshot(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	shown, err := a.Pictures.Save(data, "Android's screen", a.Now())
	return tool.Result{Reply: "Here's the screen.\n\n" + shown, Marks: tool.Private}, err
}

func named(project string) string { return cmp.Or(project, "your Android project") }

type buildArgs struct {
	Project string `json:"project,omitempty" jsonschema:"its folder's name, if there are several"`
	Install bool   `json:"install,omitempty"`
}

func (b buildArgs) ReadBack() string {
	words := fmt.Sprintf("build %s, which runs its scripts outside the sandbox", named(b.Project))
	if b.Install {
		words += ", and install it"
	}
	return words
}

func (a *android) build(_ context.Context, args buildArgs) (tool.Result, error) {
	p, err := a.project(args.Project)
	if err != nil {
		return tool.Result{}, err
	}
	return a.later("I'm building "+p.name()+".", func(ctx context.Context, kit sdk) (string, error) {
		apk, err := p.build(ctx, kit)
		if err != nil {
			return "", err
		}
		built := fmt.Sprintf("%s is built, as %s.", p.name(), filepath.Base(apk))
		if !args.Install {
			return built, nil
		}
		installed, err := kit.install(ctx, apk)
		return strings.TrimSpace(built + " " + installed), err
	})
}

type testArgs struct {
	Project  string `json:"project,omitempty" jsonschema:"its folder's name, if there are several"`
	OnDevice bool   `json:"on_device,omitempty" jsonschema:"the instrumented tests, in place of the unit tests"`
}

func (t testArgs) ReadBack() string {
	return fmt.Sprintf("run the %s tests of %s, outside the sandbox", map[bool]string{false: "unit", true: "device"}[t.OnDevice], named(t.Project))
}

func (a *android) test(_ context.Context, args testArgs) (tool.Result, error) {
	p, err := a.project(args.Project)
	if err != nil {
		return tool.Result{}, err
	}
	return a.later("I'm running the tests of "+p.name()+".", func(ctx context.Context, kit sdk) (string, error) {
		if err := p.test(ctx, kit, args.OnDevice); err != nil {
			return "", err
		}
		return "The tests of " + p.name() + " ended with no failure.", nil
	})
}

type installArgs struct {
	Project string `json:"project,omitempty"`
	APK     string `json:"apk,omitempty" jsonschema:"the full path of a file, in place of a project"`
}

func (i installArgs) ReadBack() string {
	return "install " + cmp.Or(i.APK, "the last build of "+named(i.Project)) + " on the Android device"
}

func (a *android) install(_ context.Context, args installArgs) (tool.Result, error) {
	apk := args.APK
	if apk == "" {
		p, err := a.project(args.Project)
		if err == nil {
			apk, err = p.newestAPK()
		}
		if err != nil {
			return tool.Result{}, err
		}
	}
	if !filepath.IsAbs(apk) || !strings.EqualFold(filepath.Ext(apk), ".apk") || !exists(apk) {
		return tool.Result{}, problem.New("There is no APK at %s; give its full path.", tool.Shorten(apk, 200))
	}
	return a.later("I'm installing "+filepath.Base(apk)+".", func(ctx context.Context, kit sdk) (string, error) { return kit.install(ctx, apk) })
}
