package media

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"jarvis/agent/tool"
	"jarvis/home"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

const (
	maxListed = 8
	// lookTime is all that a slow library may delay something that it doesn't hold.
	lookTime = time.Second
)

func isLibrary(d home.Device) bool { _, ok := d.Driver.(home.Library); return ok }

// orderFor sends an item to a player of its service. With none named, films go to a library and all else elsewhere.
func orderFor(a playArgs) home.Order {
	o, service := order(a.Aim), strings.ToLower(a.Service)
	o.Suits = func(d home.Device) bool {
		return service == "" || d.Services == nil || slices.Contains(d.Services, service)
	}
	o.Lacking = "No player here can play that; set one up, such as a Shield or Plex."
	o.Favours = func(d home.Device) bool {
		if service == "plex" || service == "" && slices.Contains([]string{"movie", "episode", "tv_show"}, a.Kind) {
			return isLibrary(d)
		}
		return d.Services != nil && !slices.Contains(d.Services, "plex")
	}
	return o
}

// ownsFilm reports whether a bare title is that of a film or a series in a library, one of whose players is open.
func (t tools) ownsFilm(ctx context.Context, a playArgs) bool {
	players := t.Devices(home.Player)
	at := slices.IndexFunc(players, isLibrary)
	if at < 0 || a.Query == "" || a.Service != "" || a.Kind != "" && a.Kind != "video" || a.Aim != (home.Aim{}) {
		return false
	}
	isOpen := func(s *home.State) bool { return s != nil && s.On }
	if !slices.ContainsFunc(home.Glance(ctx, t.playersOf(players[at])), isOpen) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, lookTime)
	defer cancel()
	titles, _ := players[at].Driver.(home.Library).Browse(ctx, home.Matching, home.Item{Query: a.Query, Kind: "video"}) // Another player may have it.
	return titles != nil && slices.Equal(spoken.Words(titles[0]), spoken.Words(a.Query))
}

func (t tools) playersOf(library home.Device) []home.Device {
	return slices.DeleteFunc(t.Devices(home.Player), func(d home.Device) bool { return d.Source != library.Source })
}

func (t tools) carryOn(ctx context.Context, a playArgs) (tool.Result, error) {
	a, err := t.picked(a)
	if err != nil {
		return tool.Result{}, err
	}
	o := orderFor(a)
	o.Favours, o.Lacking = isLibrary, "Nothing here keeps your place; set up Plex for that."
	return home.Start(ctx, t.Home, o, func(ctx context.Context, player home.Continuer) (string, error) { return player.Continue(ctx, a.Item) })
}

type browseArgs struct {
	Shelf home.Shelf `json:"shelf" jsonschema:"search, unfinished or recent"`
	Query string     `json:"query,omitempty"`
	Kind  string     `json:"kind,omitempty" jsonschema:"movie, tv_show, episode, album, artist or track"`
}

func (t tools) browse(ctx context.Context, a browseArgs) (tool.Result, error) {
	if !slices.Contains([]home.Shelf{home.Matching, home.Unfinished, home.Recent}, a.Shelf) {
		return tool.Result{}, problem.New("The shelf can be search, unfinished or recent.")
	}
	found, _ := t.Reached(ctx, order(home.Aim{})) // With no player, there is no library either.
	at := slices.IndexFunc(found.Devices, isLibrary)
	if at < 0 {
		return tool.Result{}, problem.New("No media library is within reach; set up Plex, or check its server.")
	}
	ctx, cancel := context.WithTimeout(ctx, home.SearchTime)
	defer cancel()
	titles, err := found.Devices[at].Driver.(home.Library).Browse(ctx, a.Shelf, home.Item{Query: a.Query, Kind: a.Kind})
	titles = titles[:min(len(titles), maxListed)]
	if t.listed.Store(&titles); len(titles) == 0 {
		return tool.Result{Reply: "I found nothing there."}, err
	}
	return tool.Result{Reply: "I found " + spoken.List(titles, "and") + ".", Marks: tool.Untrusted}, err
}

// picked gives a number its title.
func (t tools) picked(a playArgs) (playArgs, error) {
	if a.Number == 0 {
		return a, nil
	}
	titles := *cmp.Or(t.listed.Load(), new([]string))
	if a.Number == -1 {
		a.Number = len(titles)
	}
	if a.Number < 1 || a.Number > len(titles) {
		return a, problem.New("I listed no such one; say its title.")
	}
	a.Item = home.Item{Query: titles[a.Number-1], Service: "plex"}
	return a, nil
}

// status marks its titles, which a station or a stranger's video wrote.
func (t tools) status(ctx context.Context, aim home.Aim) (tool.Result, error) {
	found, err := t.Reached(ctx, order(aim))
	if err != nil {
		return tool.Result{}, err
	}
	if len(found.Devices) == 1 && isLibrary(found.Devices[0]) { // What is on Plex is on its players.
		found.Devices = t.playersOf(found.Devices[0])
	}
	var states []*home.State
	if aim == (home.Aim{}) {
		states = home.Glance(ctx, found.Devices)
	} else if states, err = home.States(ctx, found.Devices); err != nil && cmp.Or(states...) == nil {
		return tool.Result{}, err
	}
	var playing, idle []string
	for i, s := range states {
		if s == nil {
			continue
		}
		name, title := found.Devices[i].Name, s.Title
		if title != "" && s.Artist != "" {
			title += " by " + s.Artist
		}
		switch app := s.Selected[home.Apps]; {
		case s.Playing:
			playing = append(playing, name+" is playing"+strings.TrimRight(" "+cmp.Or(title, app), " ")+".")
		case title != "":
			idle = append(idle, name+" has "+title+".")
		case s.On && app != "":
			idle = append(idle, name+" has "+app+" open.")
		}
	}
	if playing == nil && idle == nil {
		return tool.Result{Reply: "Nothing is playing."}, nil
	}
	if playing == nil {
		playing = idle
	}
	return tool.Result{Reply: strings.Join(playing, " "), Marks: tool.Untrusted}, nil
}
