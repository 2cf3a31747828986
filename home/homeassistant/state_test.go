package homeassistant

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzAnyStateCanBeShown(f *testing.F) {
	f.Add(`{"entity_id": "light.hall", "state": "on", "attributes": {"brightness": 255, "rgb_color": [255, 0, "x"]}}`)
	f.Add(`{"entity_id": "sensor.loft", "state": "NaN", "attributes": {"device_class": "temperature"}}`)
	f.Add(`{"entity_id": "lock.door", "state": "jammed", "attributes": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		var s state
		if json.Unmarshal([]byte(text), &s) != nil {
			return
		}
		domain, _, _ := strings.Cut(s.EntityID, ".")
		shown := s.inHome(domain)
		if _, err := json.Marshal(shown); err != nil || shown.Locked && s.State != "locked" || shown.On && s.State == "unavailable" {
			t.Fatalf("%+v, and %v", shown, err)
		}
	})
}
