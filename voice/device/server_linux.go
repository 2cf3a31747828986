package device

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jfreymuth/pulse/proto"

	"jarvis/internal/pulse"
	"jarvis/voice/audio"
)

// The server asks for a speaker's sound once it lacks a refill's worth, which leaves about as long again to answer in.
// A longer refill would wake the process less often, but delay every reply and every "stop".
const refill, speakerLatency = 10 * time.Millisecond, 28 * time.Millisecond

// A server is PulseAudio or PipeWire. miniaudio could reach it too, but after each call from C,
// Go's monitor thread polls for 10 ms, which was most of JARVIS's cost at rest.
type server struct {
	connection *pulse.Connection

	mu       sync.Mutex
	exchange func([]float32) // Nil unless the stream runs.
	sound    []byte
}

func connectServer() (s *server, err error) {
	s = &server{}
	s.connection, err = pulse.Listen(s.receive)
	return s, err
}

func (s *server) list(records bool) (all []endpoint, err error) {
	var defaults proto.GetServerInfoReply
	if err := s.connection.Request(&proto.GetServerInfo{}, &defaults); err != nil {
		return nil, err
	}
	if records {
		var sources proto.GetSourceInfoListReply
		if err := s.connection.Request(&proto.GetSourceInfoList{}, &sources); err != nil {
			return nil, err
		}
		for _, source := range sources {
			all = append(all, endpoint{source.SourceName, source.Device, source.SourceName == defaults.DefaultSourceName})
		}
		return all, nil
	}
	var sinks proto.GetSinkInfoListReply
	if err := s.connection.Request(&proto.GetSinkInfoList{}, &sinks); err != nil {
		return nil, err
	}
	for _, sink := range sinks {
		all = append(all, endpoint{sink.SinkName, sink.Device, sink.SinkName == defaults.DefaultSinkName})
	}
	return all, nil
}

func (s *server) start(st stream, id string) error {
	s.setExchange(st.exchange)
	format := proto.SampleSpec{Format: proto.FormatFloat32LE, Channels: byte(st.channels), Rate: uint32(st.rate)}
	bytes := func(d time.Duration) uint32 { return uint32(audio.Samples(d, st.rate) * st.channels * 4) }
	layout := proto.ChannelMap{proto.ChannelMono}
	if st.channels == surround {
		layout = proto.ChannelMap{proto.ChannelLeft, proto.ChannelRight, proto.ChannelCenter, proto.ChannelLFE, proto.ChannelRearLeft, proto.ChannelRearRight}
	}
	full := slices.Repeat(proto.ChannelVolumes{uint32(proto.VolumeNorm)}, st.channels) // The server prefers one that it remembers.
	properties := proto.PropList{
		"media.name":                 proto.PropListString("Voice"),
		"application.process.id":     proto.PropListString(strconv.Itoa(os.Getpid())), // Which spares it from being lowered.
		"application.process.binary": proto.PropListString(filepath.Base(os.Args[0])),
	}
	if st.records {
		return s.connection.Request(&proto.CreateRecordStream{
			SampleSpec: format, ChannelMap: layout, ChannelVolumes: full, Properties: properties,
			SourceIndex: proto.Undefined, SourceName: id, NoMove: id != "", DirectOnInputIndex: proto.Undefined,
			AdjustLatency: true, BufferFragSize: bytes(microphonePeriod), BufferMaxLength: proto.Undefined,
		}, nil)
	}
	var created proto.CreatePlaybackStreamReply
	err := s.connection.Request(&proto.CreatePlaybackStream{
		SampleSpec: format, ChannelMap: layout, ChannelVolumes: full, Properties: properties,
		SinkIndex: proto.Undefined, SinkName: id, NoMove: id != "",
		AdjustLatency: true, BufferMinimumRequest: bytes(refill), BufferTargetLength: bytes(speakerLatency),
		BufferMaxLength: proto.Undefined, BufferPrebufferLength: proto.Undefined,
	}, &created)
	if err == nil && created.Missing > 0 {
		s.receive(&proto.Request{StreamIndex: created.StreamIndex, Length: created.Missing})
	}
	return err
}

func (s *server) receive(message any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.exchange == nil {
		return
	}
	switch m := message.(type) {
	case *proto.DataPacket:
		s.exchange(floats(m.Data))
	case *proto.Request:
		s.sound = append(s.sound[:0], make([]byte, m.Length)...)
		s.exchange(floats(s.sound))
		_ = s.connection.Send(m.StreamIndex, s.sound) // A broken connection shows as a stall.
	}
}

func (s *server) setExchange(exchange func([]float32)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.exchange = exchange
}

func (s *server) close() {
	s.connection.Close()
	s.setExchange(nil)
}
