// Package webkit loads WebKitGTK and GTK when a window is wanted. Linked as usual, they and their 160 or so libraries
// would hold up each command, and be needed on a server.
package webkit

/*
#cgo LDFLAGS: -Wl,--as-needed
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

extern struct function { const char *name; void *address; } window_functions[];

// load returns the loader's complaint, if any. The search for a name takes in all that WebKitGTK depends on.
static char *load(void) {
	void *library = dlopen("libwebkit2gtk-4.1.so.0", RTLD_LAZY | RTLD_GLOBAL);
	if (!library) return strdup(dlerror());
	for (struct function *f = window_functions; f->name; f++) {
		if (!(f->address = dlsym(library, f->name))) return strdup(dlerror());
	}
	return NULL;
}
*/
import "C"

import (
	"unsafe"

	"jarvis/internal/problem"
)

// Load must succeed before Wails is called.
func Load() error {
	complaint := C.load()
	if complaint == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(complaint))
	return problem.New("The window needs WebKitGTK 4.1, which didn't load (%s). On Debian or Ubuntu, run: sudo apt install libwebkit2gtk-4.1-0\n"+
		"Or start JARVIS without a window by: jarvis serve", C.GoString(complaint))
}
