package app

import (
	"jarvis/agent/llm"
	"jarvis/agent/llm/anthropic"
	"jarvis/agent/llm/claudecode"
	"jarvis/agent/llm/gemini"
	"jarvis/agent/llm/openai"
	"jarvis/agent/tool"
	"jarvis/internal/secrets"
	modelskill "jarvis/skills/models"
)

func (a *App) openModels() {
	a.Models = llm.New(llm.Parts{
		Settings: a.modelSettings, Connect: a.connectProvider, Secret: secrets.Get, DB: a.db, Now: a.now,
		Notify: func(text string) { a.tasks.Go(func() { a.Live.notify(a.ctx, tool.Notice{Text: text}) }) },
	})
}

func (a *App) modelSkill() tool.Skill {
	return modelskill.New(modelskill.Parts{Models: a.Models, Go: a.tasks.Go, Background: a.background})
}

func (a *App) connectProvider(account llm.Account, key string) llm.Provider {
	switch account.Kind {
	case "anthropic":
		return anthropic.New(account, key)
	case "claude-code":
		return claudecode.New(claudecode.Options{Program: account.Program, ConfigDir: account.ConfigDir, WorkDir: string(a.home)})
	case "gemini":
		return gemini.New(account, key)
	}
	return openai.New(account, key)
}

// modelSettings looks at the file first, so that no request goes where the owner has just ruled out.
func (a *App) modelSettings() (*llm.Settings, error) {
	err := a.Settings.file.Refresh()
	return a.Config.Model.Current(), err
}
