package app

import (
	"cmp"
	"context"
	"strings"

	"jarvis/agent/tool"
	"jarvis/internal/problem"
)

// try is what a form's Test button does.
func (a *App) try(ctx context.Context, form tool.Skill) (string, error) {
	switch trial := form.Trial; {
	case trial.Tool != "":
		outcome := a.asOwner(ctx, tool.Call{Tool: trial.Tool, Args: trial.Args})
		opening, _, _ := strings.Cut(a.Brain.Translate(outcome.Reply), "\n\n")
		return cmp.Or(trial.Success, opening), outcome.Err
	case trial.Run != nil:
		return trial.Run(ctx)
	case form.Check != nil:
		return form.Check(ctx)
	}
	return "It is on. It has nothing that a test could try, so ask JARVIS to use it.", nil
}

func (a *App) tryKeys(context.Context) (string, error) {
	if err := a.Board.problem(partHotkey); err != nil {
		return "", err
	}
	if a.Board.Status().Hotkey == "" {
		return "", problem.New("No talk key is held; the keys need the desktop app, and a hotkey in Listening.")
	}
	return "The desktop has granted the keys.", nil
}
