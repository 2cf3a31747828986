package app

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	ollama "github.com/ollama/ollama/api"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/app/desktop/hotkey"
	"jarvis/internal/problem"
	"jarvis/internal/version"
	"jarvis/internal/wsl"
	"jarvis/skills/setup"
)

func (a *App) newSetup() *setup.Setup {
	setup.ExtendPath()
	return setup.New(setup.Parts{
		Windows: runtime.GOOS == "windows", Linux: wsl.Chosen, Ollama: a.ownOllama, Pull: a.Models.Pull,
		Program: os.Executable, Version: version.Number, Background: a.background, Notify: a.Live.notify, Now: a.now,
		Shortcut: func() string {
			if key, err := hotkey.Parse(a.Config.Listening.Get().Hotkey); err == nil && a.Desk.noPortal.Load() {
				return key.Accelerator()
			}
			return ""
		},
	})
}

func (a *App) ownOllama(ctx context.Context) (wanted, answers, stocked bool) {
	client, err := ollama.ClientFromEnvironment()
	if chosen := a.Config.Model.Get(); err != nil || chosen.Host != "" || chosen.Mode == llm.CloudOnly {
		return false, false, false
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	shelf, err := client.List(ctx)
	return true, err == nil, err == nil && slices.ContainsFunc(shelf.Models, func(m ollama.ListModelResponse) bool {
		return m.RemoteHost == "" && !strings.Contains(m.Name, "embed") && !strings.Contains(m.Details.Family, "bert")
	})
}

// Install is a click on the button beside a Lack's offer. That is the consent, so it answers the tool's question.
func (d *Desk) Install(ctx context.Context, client tool.Client, name string) (reply string, err error) {
	if !d.Setup.Installs(name) {
		return "", problem.New("I have nothing to install by the name %.60q.", name)
	}
	dispatcher, caller := d.app.Brain.Dispatcher, tool.Caller{Origin: tool.Typed, Client: client}
	outcomes, approval := dispatcher.Dispatch(ctx, caller, tool.Call{Tool: name, Args: tool.Args{}})
	if approval != nil {
		if outcomes, err = dispatcher.Decide(ctx, approval.ID, caller, tool.Yes); err != nil {
			return "", err
		}
	}
	return outcomes[0].Reply, outcomes[0].Err
}
