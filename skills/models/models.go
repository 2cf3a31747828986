// Package models is the skill of getting language models, choosing among them and minding their cost.
package models

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/internal/problem"
)

// Name is the skill's.
const Name = "models"

//go:embed *.toml
var phrasings embed.FS

// Parts are what the skill works with.
type Parts struct {
	Models *llm.Models
	// Go starts work that JARVIS waits for as it closes.
	Go         func(func())
	Background tool.Background
}

// New makes the skill.
func New(p Parts) tool.Skill {
	tools := []tool.Tool{
		tool.New(pullTool, tool.Confirm, "Download a language model.", p.pull),
		tool.New("model_use", tool.Act, "Choose the language model for a kind of work.", p.use),
		tool.New("model_mode", tool.Act, "Choose when language models in the cloud are used.", p.mode),
		tool.New("model_status", tool.Read, "Say which language model is in use.", p.status),
		tool.New("model_spending", tool.Read, "Say what language models have cost today.", p.spending),
		tool.New("game_mode", tool.Act, "Free the graphics card and pause background work, or resume.", p.gameMode),
	}
	for i := range tools {
		tools[i].OwnerOnly = true
	}
	return tool.Skill{
		Name: Name, Does: "answer questions", Tools: tools, Phrasings: phrasings, Slots: map[string]tool.Slot{"model": readModel, "any_model": readAnyModel, "work": readWork}, Check: p.Models.Check,
		Run: p.Models.KeepWarm,
	}
}

type slotArgs struct {
	Slot llm.Slot `json:"slot,omitempty" jsonschema:"fast, reason, code, deep or cloud; by default, fast"`
}

var purposes = map[llm.Slot]string{
	llm.Fast: "everyday questions", llm.Reason: "reasoning", llm.Code: "code", llm.Deep: "deep thinking", llm.Cloud: "questions for the cloud",
}

func (a slotArgs) slot() (llm.Slot, error) {
	if a.Slot != "" && !slices.Contains(llm.Slots, a.Slot) {
		return "", problem.New("The slots are fast, reason, code, deep and cloud; name one of those.")
	}
	return cmp.Or(a.Slot, llm.Fast), nil
}

type useArgs struct {
	slotArgs
	Model string `json:"model,omitempty" jsonschema:"a provider or a model; by default, whatever the settings say"`
}

func (p Parts) use(ctx context.Context, args useArgs) (tool.Result, error) {
	slot, err := args.slot()
	if err != nil {
		return tool.Result{}, err
	}
	name, err := p.find(ctx, args.Model)
	if err != nil {
		return tool.Result{}, err
	}
	undo, err := p.Models.Use(ctx, slot, name)
	if err != nil {
		return tool.Result{}, err
	}
	reply, err := p.using(ctx, slot)
	if err != nil {
		reply = "The settings decide again. " + problem.Report(err)
	}
	return tool.Result{Reply: reply, Undo: undo}, nil
}

func (p Parts) using(ctx context.Context, slot llm.Slot) (string, error) {
	model, provider, err := p.Models.Using(ctx, slot)
	return fmt.Sprintf("For %s I use %s, through %s.", purposes[slot], strings.TrimSuffix(model, ":latest"), provider), err
}

func (p Parts) status(ctx context.Context, args slotArgs) (tool.Result, error) {
	slot, err := args.slot()
	if err != nil {
		return tool.Result{}, err
	}
	state, err := p.Models.State(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	reply, err := p.using(ctx, slot)
	if err != nil {
		reply = "No model can answer just now. " + problem.Report(err)
	}
	reply += " I'm set to " + inWords(state.Mode) + map[bool]string{true: ", and game mode is on"}[state.Gaming] + "."
	return tool.Result{Reply: reply}, nil
}

func inWords(mode llm.Mode) string { return strings.ReplaceAll(string(mode), "-", " ") }

type modeArgs struct {
	Mode llm.Mode `json:"mode" jsonschema:"local-only, local-first or cloud-only"`
}

func (p Parts) mode(ctx context.Context, args modeArgs) (tool.Result, error) {
	undo, err := p.Models.SetMode(ctx, args.Mode)
	return tool.Result{Reply: "I'm now set to " + inWords(args.Mode) + ".", Undo: undo}, err
}

func (p Parts) spending(ctx context.Context, _ struct{}) (tool.Result, error) {
	spent, limit, err := p.Models.Spent(ctx)
	reply := "Models have cost nothing today"
	if spent.Dollars > 0 {
		reply = fmt.Sprintf("Models have cost $%.2f of today's $%.2f", max(spent.Dollars, 0.01), limit)
	}
	if spent.Calls > 0 {
		reply += fmt.Sprintf(", for %d tokens", spent.Tokens)
	}
	if spent.Guessed > 0 {
		reply += ". That is a high guess, since config.toml lacks the price of a model"
	}
	return tool.Result{Reply: reply + "."}, err
}

type gameArgs struct {
	On bool `json:"on"`
}

func (p Parts) gameMode(ctx context.Context, args gameArgs) (tool.Result, error) {
	undo, err := p.Models.SetGaming(ctx, args.On)
	if args.On {
		return tool.Result{Reply: "Game mode is on: no language model is loaded, and background work is paused.", Undo: undo}, err
	}
	return tool.Result{Reply: "Game mode is off.", Undo: undo}, err
}
