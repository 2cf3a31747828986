package models

import (
	"context"
	"errors"
	"fmt"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/internal/download"
	"jarvis/internal/problem"
)

const pullTool = "model_pull"

type pullArgs struct {
	Name string `json:"name,omitempty" jsonschema:"an Ollama model; by default, one that fits this computer"`
}

func (a pullArgs) model() string {
	if a.Name == "" {
		return llm.Suggestion().Name
	}
	return a.Name
}

func (a pullArgs) ReadBack() string {
	if suggestion := llm.Suggestion(); a.model() == suggestion.Name {
		return fmt.Sprintf("download %s, which fits this computer and takes %.1f GB", suggestion.Name, float64(suggestion.Size)/1e9)
	}
	return "download " + a.model()
}

func (p Parts) pull(_ context.Context, args pullArgs) (tool.Result, error) {
	name := args.model()
	p.Background(name, func(ctx context.Context, show func(download.Progress)) tool.Notice {
		if err := p.Models.Pull(ctx, name, func(done, total int64) { show(download.Progress{Name: name, Done: done, Total: total}) }); err != nil {
			return tool.Notice{Text: problem.Report(err)}
		}
		return tool.Notice{Text: "The language model is ready; ask me anything."}
	})
	return tool.Result{Reply: fmt.Sprintf("I'm asking Ollama for %s, and will tell you when it's here.", name)}, nil
}

// Remedy is the call that cures a missing model.
func Remedy(err error) (tool.Call, bool) {
	if missing, ok := errors.AsType[*llm.MissingError](err); ok {
		return tool.Call{Tool: pullTool, Args: tool.Args{"name": missing.Wanted}}, true
	}
	return tool.Call{}, false
}
