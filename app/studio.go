package app

import (
	"context"

	"jarvis/agent/tool"
	"jarvis/face"
	"jarvis/internal/picture"
	"jarvis/skills/android"
	"jarvis/skills/pictures"
	"jarvis/skills/unreal"
)

// Pictures are those that replies and notices show.
func (a *App) Pictures() picture.Folder { return picture.Folder(a.home.Path("pictures")) }

func (a *App) studioSkills() []tool.Skill {
	return []tool.Skill{
		personal(pictures.New(pictures.Parts{Folder: a.Pictures(), Now: a.now, Background: a.background, MakeRoom: a.Models.MakeRoom})),
		personal(android.New(android.Parts{Pictures: a.Pictures(), Now: a.now, Background: a.background})),
		personal(unreal.New(a.mouths)),
	}
}

// mouths hands on the signal of the lattice face.
func (a *App) mouths(ctx context.Context, show func(face.Mouth)) {
	for event := range a.Board.Subscribe(ctx) {
		if event.Mouth != nil {
			show(*event.Mouth)
		}
	}
}
