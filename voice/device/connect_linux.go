package device

import (
	"sync"

	"github.com/ebitengine/purego"
	"github.com/gen2brain/malgo"
)

func connect() (system, error) {
	if server, err := connectServer(); err == nil {
		return server, nil
	}
	quietALSA()
	return connectMiniaudio(malgo.BackendAlsa)
}

// quietALSA stops it from printing a dozen lines on standard error for each device that it lacks.
var quietALSA = sync.OnceFunc(func() {
	alsa, err := purego.Dlopen("libasound.so.2", purego.RTLD_NOW)
	if err != nil {
		return
	}
	if setHandler, err := purego.Dlsym(alsa, "snd_lib_error_set_handler"); err == nil {
		purego.SyscallN(setHandler, purego.NewCallback(func() {}))
	}
})
