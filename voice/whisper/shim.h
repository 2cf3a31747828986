// The few calls that JARVIS makes into whisper.cpp, which is loaded at run time.
#include <stdint.h>
#include "whisper.h"

typedef struct {
	int vocabulary, window, multilingual;
	whisper_token start, end, transcribe, no_speech, first_time, before;
} shim_model;

// shim_bind returns the name of a function that the library lacks, or NULL.
const char *shim_bind(uintptr_t library);
const char *shim_system(void);
// These two do as shim_bind does, for a ggml whose back ends are libraries of their own.
const char *shim_bind_backends(uintptr_t ggml, uintptr_t base);
const char *shim_add_backend(uintptr_t library);
// shim_choose_gpu names the device that models will be opened on, or returns NULL.
const char *shim_choose_gpu(void);
struct whisper_context *shim_open(void *file, size_t size, shim_model *model);
void shim_close(struct whisper_context *context);
int shim_encode(struct whisper_context *context, const float *samples, int count, int window, int threads);
// shim_decode returns the logits that follow the last token, or NULL.
float *shim_decode(struct whisper_context *context, const whisper_token *tokens, int count, int past, int threads);
int shim_tokenize(struct whisper_context *context, const char *text, whisper_token *tokens, int room);
const char *shim_text(struct whisper_context *context, whisper_token token);
whisper_token shim_language(struct whisper_context *context, const char *code);
