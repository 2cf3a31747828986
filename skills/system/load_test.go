package system

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestEachRowOfTheTableIsAGPU(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table string
		var want []GPU
		for _, name := range rapid.SliceOfN(rapid.StringMatching(`[A-Z][A-Za-z0-9 ()-]{0,30}`), 0, 4).Draw(t, "names") {
			load, used := rapid.Uint64Range(0, 100).Draw(t, "load"), rapid.Uint64Range(0, 1<<18).Draw(t, "used")
			table += fmt.Sprintf("%s, %d, %d, [N/A]", name, load, used) + rapid.SampledFrom([]string{"\n", "\r\n", "\n\nWARNING: infoROM is corrupted\n"}).Draw(t, "ending")
			want = append(want, GPU{name, load, Gauge{used << 20, 0}})
		}
		if got := readGPUs(table); !slices.Equal(got, want) {
			t.Fatalf("%q gave %v", table, got)
		}
	})
}
