package advice

import "testing"

func TestWhatIsRetypedIsParsedAgain(t *testing.T) {
	for _, scalar := range []string{"012", "-0x1f", "+1", "1.10", "12e3", "1_000", "12345678901234567890123", ".5", "y", "N", "Yes", "no", "on", "OFF"} {
		if _, differs := readAs(scalar); !differs {
			t.Errorf("YAML reads %s as it is written", scalar)
		}
		for _, text := range []string{"a: " + scalar + "\n", "a: [b," + scalar + "]\n", "a: {b:\t" + scalar + "}\n", "a:\n  " + scalar + "\r\nb: c\n"} {
			if !mayBeRetyped(text) {
				t.Errorf("%q isn't looked at", text)
			}
		}
	}
	if text := "name: north-1\nport: 8080\nonly: nothing\n"; mayBeRetyped(text) {
		t.Errorf("%q is parsed again for nothing", text)
	}
}
