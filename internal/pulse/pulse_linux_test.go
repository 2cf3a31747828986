package pulse

import (
	"net"
	"os/exec"
	"testing"

	"github.com/jfreymuth/pulse/proto"

	"jarvis/internal/testbed"
)

func TestServersAsTheyAreWritten(t *testing.T) {
	for servers, want := range map[string]string{
		"/run/pulse/native": "unix /run/pulse/native", "{1f}unix:/run/pulse/native tcp:desk": "unix /run/pulse/native", "pulse/native": "unix pulse/native",
		"tcp:localhost": "tcp localhost:4713", "localhost:99": "tcp localhost:99", "tcp6:[::1]": "tcp [::1]:4713",
	} {
		if network, address := locate(servers); network+" "+address != want {
			t.Errorf("%q: got %s %s, want %s", servers, network, address, want)
		}
	}
}

func TestAServerOverTCP(t *testing.T) {
	address := testbed.FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	t.Setenv("PULSE_SERVER", testbed.SoundServer(t, "speaker"))
	testbed.Must(t, exec.CommandContext(t.Context(), "pactl", "load-module", "module-native-protocol-tcp", "auth-anonymous=1", "listen="+host, "port="+port).Run())
	t.Setenv("PULSE_SERVER", "tcp:"+address)
	c, err := Connect()
	testbed.Must(t, err)
	defer c.Close()
	var server proto.GetServerInfoReply
	if err := c.Request(&proto.GetServerInfo{}, &server); err != nil || server.DefaultSinkName != "speaker" {
		t.Errorf("got %+v, %v", server, err)
	}
}
