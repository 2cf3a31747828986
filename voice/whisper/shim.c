#include "shim.h"

#ifdef _WIN32
#include <windows.h>
#define find(library, name) (void *)GetProcAddress((HMODULE)library, name)
#else
#include <dlfcn.h>
#define find(library, name) dlsym((void *)library, name)
#endif

#define FUNCTIONS(X) \
	X(log_set) X(print_system_info) X(context_default_params) X(init_from_buffer_with_params) X(free) \
	X(n_vocab) X(n_audio_ctx) X(is_multilingual) X(full_default_params) X(full) X(encode) X(decode) X(get_logits) \
	X(tokenize) X(token_to_str) X(lang_id) X(token_lang) \
	X(token_sot) X(token_eot) X(token_transcribe) X(token_nosp) X(token_beg) X(token_prev)

#define DECLARE(name) __typeof__(whisper_##name) *name;
static struct { FUNCTIONS(DECLARE) } whisper;

static struct {
	void (*add)(ggml_backend_reg_t);
	__typeof__(ggml_backend_dev_count) *dev_count;
	__typeof__(ggml_backend_dev_get) *dev_get;
	__typeof__(ggml_backend_dev_type) *dev_type;
	__typeof__(ggml_backend_dev_description) *dev_description;
} backend;

// gpu counts among the GPUs alone, as whisper.cpp does.
static int gpu;

static void stay_quiet(enum ggml_log_level level, const char *text, void *data) {}

static bool stop_here(struct whisper_context *context, struct whisper_state *state, void *data) { return false; }

const char *shim_bind(uintptr_t library) {
#define BIND(name) if (!(whisper.name = find(library, "whisper_" #name))) return "whisper_" #name;
	FUNCTIONS(BIND)
	whisper.log_set(stay_quiet, NULL);
	return NULL;
}

const char *shim_system(void) { return whisper.print_system_info(); }

const char *shim_bind_backends(uintptr_t ggml, uintptr_t base) {
#define BIND_BACKEND(library, name) if (!(backend.name = find(library, "ggml_backend_" #name))) return "ggml_backend_" #name;
	BIND_BACKEND(ggml, dev_count) BIND_BACKEND(ggml, dev_get)
	BIND_BACKEND(base, dev_type) BIND_BACKEND(base, dev_description)
	return (backend.add = find(ggml, "ggml_backend_register")) ? NULL : "ggml_backend_register";
}

// On Windows, ggml's own loader fails on a path that isn't ASCII.
const char *shim_add_backend(uintptr_t library) {
	ggml_backend_reg_t (*start)(void) = find(library, "ggml_backend_init");
	if (!start) {
		return "ggml_backend_init";
	}
	ggml_backend_reg_t devices = start();
	if (devices) {
		backend.add(devices);
	}
	return NULL;
}

const char *shim_choose_gpu(void) {
	const char *name = NULL;
	for (size_t i = 0, gpus = 0; i < backend.dev_count(); i++) {
		ggml_backend_dev_t device = backend.dev_get(i);
		switch (backend.dev_type(device)) {
		case GGML_BACKEND_DEVICE_TYPE_GPU: // A laptop may list its integrated one first.
			gpu = gpus;
			return backend.dev_description(device);
		case GGML_BACKEND_DEVICE_TYPE_IGPU:
			name = gpus++ ? name : backend.dev_description(device);
		default:
			break;
		}
	}
	return name;
}

struct whisper_context *shim_open(void *file, size_t size, shim_model *model) {
	struct whisper_context_params params = whisper.context_default_params();
	params.flash_attn = false; // It is slower on the processor.
	params.gpu_device = gpu;
	struct whisper_context *context = whisper.init_from_buffer_with_params(file, size, params);
	if (context) {
		*model = (shim_model){
			whisper.n_vocab(context), whisper.n_audio_ctx(context), whisper.is_multilingual(context),
			whisper.token_sot(context), whisper.token_eot(context), whisper.token_transcribe(context),
			whisper.token_nosp(context), whisper.token_beg(context), whisper.token_prev(context),
		};
	}
	return context;
}

void shim_close(struct whisper_context *context) { whisper.free(context); }

int shim_encode(struct whisper_context *context, const float *samples, int count, int window, int threads) {
	// Only whisper_full can shorten the window. It is stopped once it has done that and made the spectrogram.
	struct whisper_full_params params = whisper.full_default_params(WHISPER_SAMPLING_GREEDY);
	params.n_threads = threads;
	params.audio_ctx = window;
	params.greedy.best_of = 1;
	params.print_progress = false;
	params.encoder_begin_callback = stop_here;
	int failure = whisper.full(context, params, samples, count);
	return failure ? failure : whisper.encode(context, 0, threads);
}

float *shim_decode(struct whisper_context *context, const whisper_token *tokens, int count, int past, int threads) {
	if (whisper.decode(context, tokens, count, past, threads)) {
		return NULL;
	}
	return whisper.get_logits(context) + (size_t)(count - 1) * whisper.n_vocab(context);
}

int shim_tokenize(struct whisper_context *context, const char *text, whisper_token *tokens, int room) {
	return whisper.tokenize(context, text, tokens, room);
}

const char *shim_text(struct whisper_context *context, whisper_token token) {
	return whisper.token_to_str(context, token);
}

whisper_token shim_language(struct whisper_context *context, const char *code) {
	int language = whisper.lang_id(code);
	return language < 0 ? -1 : whisper.token_lang(context, language);
}
