package terminal

import "testing"

func TestVisibleEscapesWhatATerminalActsOn(t *testing.T) {
	if got, want := Visible("é \x1b[2J\r\u202e"), `é \x1b[2J\r\u202e`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestJSONEscapesWhatATerminalActsOn(t *testing.T) {
	got, err := JSON("é<\u009b2J\u202e\U000e0001 ##[error]")
	if want := `"é<\u009b2J\u202e\udb40\udc01 ##\u005berror]"` + "\n"; got != want || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}
