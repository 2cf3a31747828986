package plex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"jarvis/home"
	"jarvis/home/wire"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

// page is how many entries are asked for at a time.
const page = "X-Plex-Container-Start=0&X-Plex-Container-Size=50"

// A container has the fields of all the answers that are used. An empty one leaves out its list.
type container struct {
	MachineIdentifier, Token string
	Metadata                 []entry
	Hub                      []struct{ Metadata []entry }
	Directory                []struct{ Key, Type string }
	Server                   []struct{ Name, MachineIdentifier string }

	PlayQueueID, PlayQueueSelectedItemID int64
}

type entry struct {
	RatingKey, Key, Type, PlaylistType   string
	Title, ParentTitle, GrandparentTitle string
	ViewOffset, PlayQueueItemID          int64
	Player                               struct{ MachineIdentifier, State string }
}

func ask(ctx context.Context, c wire.Client, method, path string) (container, error) {
	var answer struct{ MediaContainer *container }
	if err := c.JSON(ctx, method, path, nil, &answer); err != nil {
		return container{}, err
	}
	if answer.MediaContainer == nil {
		return container{}, peer.Garbled(errors.New("no container"))
	}
	return *answer.MediaContainer, nil
}

func (e entry) name() string {
	switch {
	case e.Type == "episode":
		return e.GrandparentTitle + ", " + e.Title
	case e.Type == "season":
		return e.ParentTitle + ", " + e.Title
	case e.Type == "track" && e.GrandparentTitle != "":
		return e.Title + " by " + e.GrandparentTitle
	case e.Type == "album" && e.ParentTitle != "":
		return e.Title + " by " + e.ParentTitle
	}
	return e.Title
}

func (e entry) isMusic() bool {
	return e.Type == "artist" || e.Type == "album" || e.Type == "track" || e.PlaylistType == "audio"
}

// A kind is one of an Item's: the types that it covers, and the sections and number under which they are listed.
type kind struct {
	types, section string
	number         int
}

var kinds = map[string]kind{
	"movie": {"movie", "movie", 1}, "tv_show": {"show season episode", "show", 2}, "episode": {"episode", "show", 4},
	"video": {"movie show season episode clip", "movie", 1}, "playlist": {types: "playlist"},
	"artist": {"artist", "artist", 8}, "album": {"album", "artist", 9}, "track": {"track", "artist", 10},
	"audiobook": {"album", "artist", 9}, "podcast": {"artist album", "artist", 9},
}

func (s *server) get(ctx context.Context, path string) (container, error) {
	if _, err := s.live.Get(); err != nil {
		return container{}, err
	}
	return ask(ctx, s.api, http.MethodGet, path)
}

// list gives a shelf's entries of the item's kind, best first.
func (s *server) list(ctx context.Context, shelf home.Shelf, item home.Item) (entries []entry, err error) {
	k, narrowed := kinds[item.Kind]
	paths := []string{"/hubs/search?limit=10&query=" + url.QueryEscape(strings.Replace(item.Query, " by ", " ", 1))}
	switch _, episode, hasSeries := strings.Cut(item.Query, ", "); {
	case shelf == home.Matching && hasSeries: // An episode's name, as it is listed, is no one title.
		paths = append(paths, "/hubs/search?limit=10&query="+url.QueryEscape(episode))
	case shelf == home.Unfinished:
		paths[0] = "/hubs/continueWatching/items?" + page
	case shelf == home.Recent:
		paths[0] = "/library/recentlyAdded?" + page
	case item.Query == "" && item.Kind == "playlist":
		paths[0] = "/playlists?" + page
	case item.Query == "":
		sections, err := s.get(ctx, "/library/sections")
		if err != nil {
			return nil, err
		}
		paths = nil
		for _, section := range sections.Directory {
			if path := "/library/sections/" + url.PathEscape(section.Key) + "/all?" + page; !narrowed {
				paths = append(paths, path)
			} else if section.Type == k.section {
				paths = append(paths, fmt.Sprint(path, "&type=", k.number))
			}
		}
	}
	for _, path := range paths {
		answer, err := s.get(ctx, path)
		if err != nil {
			return nil, err
		}
		entries = append(entries, answer.Metadata...)
		for _, hub := range answer.Hub {
			entries = append(entries, hub.Metadata...)
		}
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		return e.RatingKey == "" || e.Type == "photo" || narrowed && !slices.Contains(strings.Fields(k.types), e.Type) ||
			shelf != home.Matching && e.likeness(item.Query) == 0
	})
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.likeness(item.Query), a.likeness(item.Query)) })
	return entries, nil
}

func titleWords(title string) []string {
	return slices.DeleteFunc(spoken.Words(title), func(word string) bool { return word == "the" })
}

// likeness is 2 for the very title, 1 for one that holds all the words, and otherwise 0.
func (e entry) likeness(query string) int {
	words, name := titleWords(query), titleWords(e.name())
	switch {
	case slices.Equal(words, name), slices.Equal(words, titleWords(e.Title)):
		return 2
	case !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(name, word) }):
		return 1
	}
	return 0
}

func (s *server) Browse(ctx context.Context, shelf home.Shelf, item home.Item) (titles []string, err error) {
	entries, err := s.list(ctx, shelf, item)
	for _, e := range entries {
		titles = append(titles, e.name())
	}
	return titles, err
}

func (s *server) best(ctx context.Context, shelf home.Shelf, item home.Item) (entry, error) {
	switch entries, err := s.list(ctx, shelf, item); {
	case err != nil:
		return entry{}, err
	case len(entries) > 0:
		return entries[0], nil
	case shelf == home.Unfinished:
		return entry{}, problem.New("Plex has nothing like that to continue; ask me to play it instead.")
	default:
		return entry{}, problem.New("Plex has nothing for %s; try other words.", cmp.Or(item.Query, "that"))
	}
}
