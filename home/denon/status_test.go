package denon

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"jarvis/home/gear"
	"jarvis/internal/problem"
)

// always is a receiver that gives one answer.
type always string

func (a always) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(a)))}, nil
}

func FuzzAnAnswerGivesAVolumeOnTheScaleOrASentence(f *testing.F) {
	for _, volume := range []string{"-40.5", "--", "NaN", "19"} {
		f.Add("<rx><cmd><zone1>ON</zone1></cmd><cmd><zone1><volume>" + volume + "</volume></zone1></cmd><cmd/><cmd/><error/></rx>")
	}
	f.Add("<rx><cmd><functionrename><list><name>AUX</name><rename>PC</rename></list></functionrename></cmd><cmd/><cmd><Source1>PC</Source1></cmd></rx>")
	f.Fuzz(func(t *testing.T, answer string) {
		r := Brand().Open(gear.Link{Changed: func() {}}).(*receiver)
		r.api.HTTP = &http.Client{Transport: always(answer)}
		v, err := r.read(t.Context())
		if err != nil && !problem.Known(err) || !(v.volume >= 0 && v.volume <= 98) {
			t.Fatalf("%+v, and %v", v, err)
		}
		if err := r.readMenus(t.Context()); err != nil && !problem.Known(err) {
			t.Fatal(err)
		}
	})
}
