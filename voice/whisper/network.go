package whisper

/*
#cgo CFLAGS: -I${SRCDIR}/../../build/out/include
#include <stdlib.h>
#include "shim.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"
)

type token = int32

// network is Whisper's encoder and decoder. It serves one caller at a time.
type network struct {
	context *C.struct_whisper_context

	vocabulary, window                                  int
	multilingual                                        bool
	start, end, transcribe, noSpeech, firstTime, before token
}

func openNetwork(file []byte) (*network, error) {
	var m C.shim_model
	context := C.shim_open(unsafe.Pointer(&file[0]), C.size_t(len(file)), &m)
	if context == nil {
		return nil, errors.New("whisper.cpp refused the model")
	}
	return &network{
		context, int(m.vocabulary), int(m.window), m.multilingual != 0,
		token(m.start), token(m.end), token(m.transcribe), token(m.no_speech), token(m.first_time), token(m.before),
	}, nil
}

func (n *network) close() { C.shim_close(n.context) }

// encode listens to the samples through a window of so many 20 ms positions.
func (n *network) encode(samples []float32, window, threads int) error {
	if code := C.shim_encode(n.context, (*C.float)(&samples[0]), C.int(len(samples)), C.int(window), C.int(threads)); code != 0 {
		return fmt.Errorf("whisper.cpp's encoder failed with %d", code)
	}
	return nil
}

// decode keeps the first past tokens that it was given before, and returns the logits that
// follow the rest. They are valid until the next call.
func (n *network) decode(tokens []token, past, threads int) ([]float32, error) {
	logits := C.shim_decode(n.context, (*C.whisper_token)(&tokens[past]), C.int(len(tokens)-past), C.int(past), C.int(threads))
	if logits == nil {
		return nil, errors.New("whisper.cpp's decoder failed")
	}
	return unsafe.Slice((*float32)(logits), n.vocabulary), nil
}

func (n *network) tokenize(text string) []token {
	chars := C.CString(text)
	defer C.free(unsafe.Pointer(chars))
	tokens := make([]token, len(text)+1)
	return tokens[:max(0, C.shim_tokenize(n.context, chars, (*C.whisper_token)(&tokens[0]), C.int(len(tokens))))]
}

func (n *network) text(t token) string { return C.GoString(C.shim_text(n.context, C.whisper_token(t))) }

// language returns the token of an ISO 639-1 code, or -1.
func (n *network) language(code string) token {
	chars := C.CString(code)
	defer C.free(unsafe.Pointer(chars))
	return token(C.shim_language(n.context, chars))
}
