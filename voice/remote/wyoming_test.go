package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"jarvis/voice/audio"
	"jarvis/voice/hearing"
)

// serveWyoming answers one connection, once its request is whole.
func serveWyoming(t *testing.T, answer func(conn net.Conn, requests []event)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer func() { _ = conn.Close() }()
		var requests []event
		for reader := bufio.NewReader(conn); ; {
			request, err := readEvent(reader)
			if requests = append(requests, request); err != nil || request.Type == "synthesize" || request.Type == "audio-stop" {
				answer(conn, requests)
				return
			}
		}
	}()
	return listener.Addr().String()
}

func replying(t *testing.T, wire string) string {
	return serveWyoming(t, func(conn net.Conn, _ []event) { _, _ = io.WriteString(conn, wire) })
}

// soundEvents puts a false rate in each header, which the data after it overrides.
func soundEvents(sound []byte, rate, width, channels int) string {
	data := fmt.Sprintf("{\n\"rate\": %d, \"width\": %d}", rate, width)
	wire := `{"type": "audio-start", "data": null, "payload_length": null}` + "\n"
	for chunk := range slices.Chunk(sound, 2047) {
		wire += fmt.Sprintf(`{"type": "audio-chunk", "data": {"rate": 1, "channels": %d}, "data_length": %d, "payload_length": %d}`+"\n%s%s",
			channels, len(data), len(chunk), data, chunk)
	}
	return wire + `{"type": "audio-stop"}` + "\n"
}

func TestWyomingVoice(t *testing.T) {
	address := serveWyoming(t, func(conn net.Conn, requests []event) {
		if data := requests[0].Data; data.Text == "Caffè?" && data.Voice.Name == "alan" {
			_, _ = io.WriteString(conn, soundEvents(pcm(beep(22050)), 22050, 2, 1))
		}
	})
	checkBeep(t, WyomingVoice("tcp://"+address, "alan"), "Caffè?")

	var wideStereo []byte
	for sample := range slices.Chunk(pcm(beep(16000)), 2) {
		wideStereo = append(wideStereo, 0, 0, sample[0], sample[1], 0, 0, sample[0], sample[1])
	}
	checkBeep(t, WyomingVoice(replying(t, soundEvents(wideStereo, 16000, 4, 2)), ""), "Hello.")
}

func TestWyomingHearing(t *testing.T) {
	samples := beep(audio.HearingRate)
	address := serveWyoming(t, func(conn net.Conn, requests []event) {
		var sound []byte
		for _, request := range requests {
			sound = append(sound, request.payload...)
		}
		_, _ = fmt.Fprintf(conn, `{"type": "transcript-chunk", "data": {"text": "part"}}`+"\n"+`{"type": "transcript", "data": {"text": " %s %v %v"}}`+"\n",
			requests[0].Data.Language, requests[1].Data.format, slices.Equal(sound, pcm(samples)))
	})
	got, err := WyomingHearing(address, "it").Transcribe(t.Context(), hearing.Request{Samples: samples})
	if want := "it {16000 2 1} true"; err != nil || got.Text != want {
		t.Errorf("got %q and %v, want %q", got.Text, err, want)
	}
	_, err = WyomingHearing(replying(t, ""), "").Transcribe(t.Context(), hearing.Request{Samples: samples})
	checkSentence(t, err, "The Wyoming hearing server", "host and port")
}

func TestBadWyomingReplies(t *testing.T) {
	whole := soundEvents(pcm(beep(22050)), 22050, 2, 1)
	for _, c := range []struct{ name, wire, want string }{
		{"an error", `{"type": "error", "data": {"text": "no such voice"}}` + "\n", "reported an error"},
		{"no sound", soundEvents(nil, 22050, 2, 1), "no sound"},
		{"no rate", soundEvents([]byte("loud"), 0, 2, 1), "can't play"},
		{"no channels", soundEvents([]byte("loud"), 22050, 2, 0), "can't play"},
		{"half a reply", whole[:len(whole)/2], "no usable answer"},
		{"another protocol", "HTTP/1.1 400 Bad Request\r\n", "no usable answer"},
		{"a vast payload", `{"type": "audio-chunk", "payload_length": 99999999999}` + "\n", "no usable answer"},
		{"a negative length", `{"type": "audio-chunk", "data_length": -1}` + "\n", "no usable answer"},
		{"too much", strings.Repeat(" ", largestReply) + whole, "no usable answer"},
	} {
		t.Run(c.name, func(t *testing.T) {
			checkFails(t, WyomingVoice(replying(t, c.wire), ""), "The Wyoming voice server", c.want)
		})
	}
}

func TestWyomingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	address := serveWyoming(t, func(conn net.Conn, _ []event) {
		cancel()
		_, _ = io.Copy(io.Discard, conn)
	})
	if _, err := WyomingVoice(address, "").Speak(ctx, "Hello."); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func FuzzEventsGiveSoundWithinFullScaleOrAnError(f *testing.F) {
	f.Add(soundEvents(pcm(beep(8000))[:400], 8000, 2, 1))
	f.Add(soundEvents([]byte("twelve bytes"), 48000, 3, 2))
	f.Add(`{"type": "audio-chunk", "data": {"rate": 8000, "width": 4, "channels": 8}, "payload_length": 1}` + "\nx")
	f.Fuzz(func(t *testing.T, wire string) {
		var events []event
		reader := bufio.NewReader(strings.NewReader(wire))
		for e, err := readEvent(reader); err == nil; e, err = readEvent(reader) {
			events = append(events, e)
		}
		// Resampling may overshoot.
		if samples, err := soundOf(events); (err == nil) == (len(samples) == 0) || !(audio.Peak(samples) < 3) {
			t.Fatalf("%d samples up to %v, and %v", len(samples), audio.Peak(samples), err)
		}
	})
}
