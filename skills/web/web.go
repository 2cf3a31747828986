// Package web is the skill of searching the web, reading a page and opening a link.
package web

import (
	"context"
	"embed"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"jarvis/agent/tool"
	"jarvis/internal/fetch"
	"jarvis/internal/publicnet"
	"jarvis/internal/settings"
)

//go:embed *.toml
var phrasings embed.FS

// Settings are the [web] section.
type Settings struct {
	SearXNG string `toml:"searxng" doc:"The address of a SearXNG server, to search with in place of DuckDuckGo."`
}

// Validate checks the address.
func (s *Settings) Validate() error {
	if s.SearXNG != "" && !fetch.IsAddress(s.SearXNG) {
		return errors.New("web.searxng must be a web address")
	}
	return nil
}

// Web fetches only when it is asked.
type Web struct {
	settings   *settings.Section[Settings]
	browse     func(address string) error
	duckDuckGo string
	dialer     publicnet.Dialer

	mu   sync.Mutex
	hits []hit // Of the last search.
	part int   // Of the page last read.
}

// New takes the function that shows an address in the owner's browser.
func New(browse func(address string) error) *Web {
	resolve := func(ctx context.Context, host string) ([]netip.Addr, error) {
		return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	}
	return &Web{
		settings: settings.Of(func() Settings { return Settings{} }), browse: browse,
		duckDuckGo: "https://html.duckduckgo.com/html/", dialer: publicnet.Dialer{Resolve: resolve, Allow: publicnet.IsPublic},
	}
}

// Apart gives a Web of the same settings with results of its own, so that work in the background leaves the owner's last search alone.
func (w *Web) Apart() *Web {
	return &Web{settings: w.settings, browse: w.browse, duckDuckGo: w.duckDuckGo, dialer: w.dialer}
}

// Skill declares the tools.
func (w *Web) Skill() tool.Skill {
	search := tool.New("web_search", tool.Read, "Search the web for present facts. Gives numbered results.", w.search)
	read := tool.New("web_read", tool.Read, "Read the text of a web page at an address.", w.read)
	// A number carries nothing away, so this one needs no leave after a search.
	result := tool.New("web_result", tool.Read, "Read the page of a numbered result of the last web search.", w.readResult)
	open := tool.New("web_open", tool.Act, "Open an address, or a numbered result of the last search, in the browser.", w.open)
	search.Fetches, read.Fetches, open.Personal = true, true, true
	search.Slow, read.Slow, result.Slow = true, true, true
	return tool.Skill{
		Name: "web", Does: "search the web",
		Tools:     []tool.Tool{search, result, read, open},
		Phrasings: phrasings,
		Slots:     map[string]tool.Slot{"query": query, "topic": topic, "public": publicTopic, "address": spokenAddress},
		Settings:  w.settings,
		Trial:     tool.Trial{Tool: search.Name, Args: tool.Args{"query": "tea"}, Success: "The search engine answers."},
		Check: func(context.Context) (string, error) {
			if w.settings.Get().SearXNG != "" {
				return "SearXNG, asked only when you search", nil
			}
			return "DuckDuckGo, asked only when you search", nil
		},
	}
}

const patience = 15 * time.Second

// publicClient takes no proxy, which would reach what the dialer refuses.
func (w *Web) publicClient() *http.Client {
	return &http.Client{Timeout: patience, Transport: &http.Transport{DialContext: w.dialer.DialContext, DisableKeepAlives: true, ForceAttemptHTTP2: true}}
}
