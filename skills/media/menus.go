package media

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"jarvis/agent/tool"
	"jarvis/home"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

// selectTime allows for a receiver or TV that must wake first.
const selectTime = home.SearchTime

type selectArgs struct {
	home.Aim
	Option string    `json:"option" jsonschema:"the name of the input, app, mode, preset or output"`
	Menu   home.Menu `json:"menu,omitempty" jsonschema:"input, app, sound_mode, preset or output, if the user said"`
}

func (t tools) choose(ctx context.Context, a selectArgs) (tool.Result, error) {
	menus := home.Menus
	if a.Menu != "" {
		menus = []home.Menu{a.Menu}
	}
	o := order(a.Aim)
	o.Purpose, o.Patience, o.Lacking = 0, selectTime, "No player has an input, app or mode called "+a.Option+"; check its name."
	o.Suits = func(d home.Device) bool { _, _, has := d.Option(a.Option, menus...); return has }
	o.Favours = func(d home.Device) bool { _, _, has := d.Option(a.Option, home.Presets); return has }
	// A source's picture goes through the TV and its sound through the receiver.
	o.Together = a.Target == "" && !slices.ContainsFunc(t.Devices(home.Player), func(d home.Device) bool {
		menu, _, has := d.Option(a.Option, menus...)
		return has && menu != home.Inputs
	})
	if found, err := t.Reached(ctx, o); err == nil && a.Target != "" && len(found.Devices) == 1 && !o.Suits(found.Devices[0]) {
		return tool.Result{}, lacks(ctx, found.Devices[0], a)
	}
	var chosen atomic.Pointer[string]
	return home.ChangeEach(ctx, t.Home, o, func(ctx context.Context, d home.Device, _ home.Driver, before home.State) (home.Undo, error) {
		menu, option, _ := d.Option(a.Option, menus...)
		chosen.Store(&option)
		wanted, volume := map[home.Menu]string{menu: option}, (*int)(nil)
		if preset, own := d.Presets[option]; own && menu == home.Presets {
			wanted = map[home.Menu]string{home.Inputs: preset.Input, home.SoundModes: preset.SoundMode, home.Outputs: preset.Output}
			volume = preset.Volume
		}
		return undoing(d, wanted, volume != nil, before), apply(ctx, d, wanted, volume)
	}, func([]home.Device) string { return "Switched to " + *chosen.Load() + "." })
}

func lacks(ctx context.Context, d home.Device, a selectArgs) error {
	if _, err := home.States(ctx, []home.Device{d}); err != nil {
		return err
	}
	if options := d.Options(cmp.Or(a.Menu, home.Inputs)); options != nil {
		return problem.New("%s has nothing called %s. It has %s.", d.Name, a.Option, spoken.List(options[:min(len(options), maxListed)], "and"))
	}
	return problem.New("%s can't do that.", d.Name)
}

// apply sets the volume last, since an input may bring its own.
func apply(ctx context.Context, d home.Device, wanted map[home.Menu]string, volume *int) error {
	for _, menu := range home.Menus {
		if wanted[menu] == "" {
			continue
		}
		own := d
		own.Presets = nil
		_, option, has := own.Option(wanted[menu], menu)
		if !has {
			return problem.New("It has nothing called %s; correct that in devices.toml.", wanted[menu])
		}
		if err := d.Driver.(home.Selector).Select(ctx, menu, option); err != nil {
			return err
		}
	}
	if amplifier, ok := d.Driver.(home.Amplifier); ok && volume != nil {
		return amplifier.SetVolume(ctx, *volume)
	}
	return nil
}

func undoing(d home.Device, changed map[home.Menu]string, setsVolume bool, before home.State) home.Undo {
	back, volume := map[home.Menu]string{}, (*int)(nil)
	for menu, option := range changed {
		if was := before.Selected[menu]; option != "" && slices.Contains(d.Options(menu), was) {
			back[menu] = was
		}
	}
	if setsVolume {
		volume = &before.Volume
	}
	if len(back) == 0 && volume == nil {
		return nil
	}
	return func(ctx context.Context) error { return apply(ctx, d, back, volume) }
}

var keys = []home.Key{home.KeyUp, home.KeyDown, home.KeyLeft, home.KeyRight, home.KeyOK, home.KeyBack, home.KeyHome, home.KeyMenu}

type keyArgs struct {
	home.Aim
	Key home.Key `json:"key" jsonschema:"up, down, left, right, ok, back, home or menu"`
}

func (t tools) key(ctx context.Context, a keyArgs) (tool.Result, error) {
	if !slices.Contains(keys, a.Key) {
		return tool.Result{}, problem.New("A remote has no such key; try up, down, left, right, ok, back, home or menu.")
	}
	return home.Change(ctx, t.Home, order(a.Aim), func(ctx context.Context, pad home.Keypad, _ home.State) (home.Undo, error) {
		return nil, pad.Key(ctx, a.Key)
	}, home.Say("Pressed."))
}
