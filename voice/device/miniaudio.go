package device

import (
	"runtime"
	"time"
	"unsafe"

	"github.com/gen2brain/malgo"
)

// speakerPeriod is short, since the speaker must start and stop soon when it is told to.
const speakerPeriod = 16 * time.Millisecond

type miniaudio struct {
	context *malgo.AllocatedContext
	device  *malgo.Device
}

// connectMiniaudio takes a back end, since miniaudio's last resort is one that only pretends to be a device.
func connectMiniaudio(backend malgo.Backend) (system, error) {
	context, err := malgo.InitContext([]malgo.Backend{backend}, malgo.ContextConfig{}, nil)
	return &miniaudio{context: context}, err
}

func kind(records bool) malgo.DeviceType {
	if records {
		return malgo.Capture
	}
	return malgo.Playback
}

func (m *miniaudio) list(records bool) (all []endpoint, err error) {
	infos, err := m.context.Devices(kind(records))
	for _, info := range infos {
		all = append(all, endpoint{string(info.ID[:]), info.Name(), info.IsDefault != 0})
	}
	return all, err
}

func (m *miniaudio) start(s stream, id string) (err error) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinned := func(data []byte) unsafe.Pointer {
		pinner.Pin(&data[0])
		return unsafe.Pointer(&data[0])
	}
	config := malgo.DefaultDeviceConfig(kind(s.records))
	side, period, exchange := &config.Playback, speakerPeriod, func(output, _ []byte, _ uint32) { s.exchange(floats(output)) }
	if s.records {
		side, period, exchange = &config.Capture, microphonePeriod, func(_, input []byte, _ uint32) { s.exchange(floats(input)) }
	}
	config.SampleRate, config.PeriodSizeInMilliseconds = uint32(s.rate), uint32(period.Milliseconds())
	side.Format, side.Channels = malgo.FormatF32, uint32(s.channels)
	if s.channels == surround {
		side.ChannelMap = pinned([]byte{2, 3, 4, 5, 6, 7}) // miniaudio's numbers for them.
	}
	if id != "" {
		side.DeviceID = pinned([]byte(id))
	}
	if m.device, err = malgo.InitDevice(m.context.Context, config, malgo.DeviceCallbacks{Data: exchange}); err != nil {
		return err
	}
	return m.device.Start()
}

func (m *miniaudio) close() {
	if m.device != nil {
		_ = m.device.Stop() // Uninit alone waits for ever on a stream that has died.
		m.device.Uninit()
	}
	_ = m.context.Uninit()
	m.context.Free()
}
