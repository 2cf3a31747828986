package device

import "github.com/gen2brain/malgo"

func connect() (system, error) { return connectMiniaudio(malgo.BackendWasapi) }
