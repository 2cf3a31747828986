// Package network is the skill that scans the owner's own subnet on request, and draws what it finds.
package network

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"jarvis/agent/tool"
	"jarvis/home/discover"
	"jarvis/home/gear"
	"jarvis/internal/problem"
	"jarvis/internal/spoken"
)

const maxNamed = 6

//go:embed *.toml
var phrasings embed.FS

// A Scanner keeps the last map.
type Scanner struct {
	Rack *gear.Rack
	// Pictures is the folder for maps.
	Pictures string
	Now      func() time.Time

	last atomic.Pointer[discover.Map]
	busy atomic.Bool
}

// Last is nil until there has been a scan.
func (s *Scanner) Last() *discover.Map { return s.last.Load() }

// Skill declares the tool.
func (s *Scanner) Skill() tool.Skill {
	scan := tool.New("network_scan", tool.Read, "Scan the home network, name the devices on it, and draw a map.", s.scan)
	scan.Slow, scan.Personal, scan.Limit = true, true, time.Minute
	return tool.Skill{
		Name: "netscan", Tools: []tool.Tool{scan}, Phrasings: phrasings,
		Trial: tool.Trial{Tool: scan.Name},
	}
}

func (s *Scanner) scan(ctx context.Context, _ struct{}) (tool.Result, error) {
	if s.busy.Swap(true) {
		return tool.Result{}, problem.New("I am scanning already; wait for that to end.")
	}
	defer s.busy.Store(false)
	hosts, err := discover.Scan(ctx, s.Rack)
	if err != nil {
		return tool.Result{}, err
	}
	s.last.Store(&discover.Map{At: s.Now(), Hosts: hosts})
	s.Rack.Home.Changed()
	if len(hosts) == 0 {
		return tool.Result{Reply: "Nothing on the network answered."}, nil
	}
	name := s.Now().Format("network-20060102-150405.png")
	var file bytes.Buffer
	if err := cmp.Or(png.Encode(&file, picture(hosts)), os.MkdirAll(s.Pictures, 0o750), os.WriteFile(filepath.Join(s.Pictures, name), file.Bytes(), 0o600)); err != nil {
		return tool.Result{}, problem.Wrap(err, "The map can't be saved; check the folder %s.", s.Pictures)
	}
	return tool.Result{Reply: summary(hosts) + "\n\n![Network map](picture:" + name + ")", Marks: tool.Untrusted | tool.Private}, nil
}

func summary(hosts []discover.Host) string {
	var names, offers []string
	for _, host := range hosts {
		if name := cmp.Or(host.Name, host.Kind); name != "device" && len(names) < maxNamed {
			names = append(names, name)
		}
		if host.New && !slices.Contains(offers, host.Kind) {
			offers = append(offers, host.Kind)
		}
	}
	text := fmt.Sprintf("I found %d devices", len(hosts))
	if len(hosts) == 1 {
		text = "I found one device"
	}
	if names != nil {
		text += ": " + spoken.ListOf(names, len(hosts), "and")
	}
	if offers != nil {
		text += fmt.Sprintf(". I can set up %s; say, for example, set up %s", spoken.List(offers, "and"), offers[0])
	}
	return text + "."
}
