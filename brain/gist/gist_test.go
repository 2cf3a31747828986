package gist

import (
	"strings"
	"testing"

	"jarvis/internal/spoken"
	"jarvis/internal/testbed"
)

func init() { testbed.UseBuiltLibraries() }

func TestTheShippedWeightsKnowARequestFromOtherTalk(t *testing.T) {
	for text, want := range map[[2]string]bool{
		{"might it drizzle in Ghent tomorrow", "weather"}:        true,
		{"shove marmalade on the shopping list", "list_add"}:     true,
		{"those speakers could be a good deal louder", "volume"}: true,
		{"what is the volume of a cone", "volume"}:               false,
		{"list the rivers of Portugal by length", "list_show"}:   false,
	} {
		gist, err := Of(spoken.Words(text[0]))
		testbed.Must(t, err)
		if got := gist.Odds[text[1]]; got > 0.4 != want {
			t.Errorf("%q is %s at %.2f", text[0], text[1], got)
		}
	}
}

func TestWeightsReadBackAsTheyWereWritten(t *testing.T) {
	model, err := shipped()
	testbed.Must(t, err)
	if model.String() != weights {
		t.Error("the weights changed on being read and written")
	}
	for _, damaged := range []string{"a b\n\n0\t1", "a b\n\n0\t1 x"} {
		if _, err := Parse(damaged); err == nil || !strings.Contains(err.Error(), "line 3") {
			t.Errorf("%q gave %v", damaged, err)
		}
	}
}

func FuzzWeightsHaveANumberForEachClass(f *testing.F) {
	f.Add("a b\nthe\n0\t1 -2\r\n1\t3 4")
	f.Add("a\n\n\t")
	f.Fuzz(func(t *testing.T, text string) {
		if model, err := Parse(text); err == nil && len(model.Meaning[0]) != len(model.Classes) {
			t.Fatalf("%d numbers for %d classes", len(model.Meaning[0]), len(model.Classes))
		}
	})
}
