package pipeline_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"jarvis/agent/llm"
	"jarvis/agent/tool"
	"jarvis/internal/problem"
	"jarvis/internal/testbed"
	"jarvis/plans"
	"jarvis/plans/pipeline"
)

func TestOnlyTheOwnersTaskReachesTheWeb(t *testing.T) {
	t.Parallel()
	b := newBed(t, nil)
	b.write(".jarvis/pipelines/design.toml", `agents = ["researcher"]`)
	b.commit()
	var sent []string
	var web tool.Skill
	for _, name := range []string{"web_search", "web_result", "web_read"} {
		mock, err := tool.Untyped(name, tool.Read, "", nil, func(_ context.Context, args tool.Args) (tool.Result, error) {
			value := strings.Trim(fmt.Sprint(args), "map[]")
			if sent = append(sent, value); value == "query:down" || value == "result:1" {
				return tool.Result{}, problem.New("It isn't answering.")
			}
			return tool.Result{Reply: "Text of " + value, Sources: []string{"site"}, Marks: tool.Untrusted}, nil
		})
		testbed.Must(t, err)
		web.Name, web.Tools = "web", append(web.Tools, mock)
	}
	off := false
	b.Web = func() *tool.Dispatcher {
		d := tool.NewDispatcher([]tool.Skill{web}, time.Now, nil)
		d.IsOff = func(string) bool { return off }
		return d
	}

	b.run(pipeline.Order{Task: "compare Supabase vs Firebase"}, plans.Done)
	equal(t, fmt.Sprint(sent), "[query:one result:1 result:2 query:down query:three result:1 result:2]")
	equal(t, b.asked["web"][0].Messages[1].Text, "compare Supabase vs Firebase")
	equal(t, strings.Contains(b.asked["web"][0].Messages[0].Text, "Use tabs."), false)
	work := b.asked["researcher"][0]
	has(t, work.Messages[1].Text, "Text of query:one", "Text of result:2")
	equal(t, strings.Contains(toolNames(work), "web_"), false)

	b.run(pipeline.Order{Agent: "researcher", Task: "compare them", Marks: tool.Private}, plans.Done)
	b.run(pipeline.Order{Pipeline: "research", Task: "compare them", Marks: tool.Untrusted}, plans.Done)
	b.run(pipeline.Order{Pipeline: "design", Task: "polish it"}, plans.Done)
	off = true
	b.run(pipeline.Order{Pipeline: "research", Task: "compare them"}, plans.Done)
	equal(t, len(b.asked["web"]), 1)
}

func toolNames(request llm.Request) (names string) {
	for _, t := range request.Tools {
		names += t.Name + " "
	}
	return names
}
