package lives

import (
	"fmt"
	"maps"
	"testing"

	"github.com/syncwaves/function-sync-waves/test/world"
)

// A map that is used whole is protected alike, whether a memo can list its keys or only count them.
func TestAKeyIsMissedInAMapOfAnySize(t *testing.T) {
	uses := map[string]string{
		"AsText":        `{{ $env.apps.settings | toJson | quote }}`,
		"AsAHash":       `{{ $env.apps.settings | toJson | sha256sum | quote }}`,
		"AsFields":      `{{ $env.apps.settings | toYaml | nindent 4 }}`,
		"InALoop":       `"{{ range $k, $v := $env.apps.settings }}{{ $k }}={{ $v }} {{ end }}"`,
		"WithItsSource": `{{ $env | toJson | quote }}`,
	}
	for name, use := range uses {
		for _, size := range []int{3, 40, 600} {
			steps := []string{"=== app\nspec:\n  size: {{ $xr.spec.size }}\n  settings: " + use}
			whole := manySettings(size)
			lessOneKey, lessOneMap := maps.Clone(whole), maps.Clone(whole)
			delete(lessOneKey, settingKey(size-1))
			delete(lessOneMap, "zone")
			lessOneMapPlusOneKey := maps.Clone(lessOneMap)
			lessOneMapPlusOneKey["new"] = world.Object{"id": "n"}
			in := func(settings world.Object) world.Object {
				return world.Object{"apps": world.Object{"settings": settings, "other": "x"}}
			}
			begin := event{Steps: steps, Spec: world.Object{"size": "small"}, Environment: in(whole), Story: []string{"+app"}}

			t.Run(fmt.Sprint(name, "/", size, "/OneKeyHasAGrace"), func(t *testing.T) {
				playStory(t, []event{
					begin,
					{Environment: in(lessOneKey), Says: []string{"is missing from the environment", "15m"}},
					{Wait: "14m", Unwritten: true},
					{Wait: "2m", Story: []string{"~app"}, Reason: "Complete"},
					{Environment: in(whole), Story: []string{"~app"}},
				})
			})
			t.Run(fmt.Sprint(name, "/", size, "/AMapIsWaitedFor"), func(t *testing.T) {
				playStory(t, []event{
					begin,
					{Environment: in(lessOneMap), Says: []string{"is missing from the environment"}, Unwritten: true},
					{Wait: "48h", Unwritten: true},
					{Spec: world.Object{"size": "large"}, Story: []string{"~app"}, Reason: "WaitingForValue"},
					{Wait: "48h", Reason: "WaitingForValue", Unwritten: true},
					{Environment: in(whole), Reason: "Complete"},
					{Environment: in(lessOneMap), Reason: "WaitingForValue"},
					{Thaw: []string{"app"}, Story: []string{"~app"}, Reason: "Complete"},
				})
			})
			t.Run(fmt.Sprint(name, "/", size, "/AMapIsRemovedOnPurpose"), func(t *testing.T) {
				blanked := maps.Clone(whole)
				blanked["zone"] = false
				playStory(t, []event{begin, {Environment: in(blanked), Story: []string{"~app"}, Quiet: true}})
			})
			t.Run(fmt.Sprint(name, "/", size, "/AllOfItIsWaitedFor"), func(t *testing.T) {
				playStory(t, []event{
					begin,
					{Environment: in(nil), Spec: world.Object{"size": "large"}, Story: []string{"~app"}, Reason: "WaitingForValue"},
					{Wait: "48h", Reason: "WaitingForValue", Unwritten: true},
				})
			})
			if name != "AsFields" { // There the new key is a field of its own, and arrives.
				t.Run(fmt.Sprint(name, "/", size, "/ANewKeyHidesNoLoss"), func(t *testing.T) {
					playStory(t, []event{begin, {Environment: in(lessOneMapPlusOneKey), Reason: "WaitingForValue", Unwritten: true}})
				})
			}
		}
	}
}

func settingKey(i int) string { return fmt.Sprintf("setting-%03d", i) }

func manySettings(count int) world.Object {
	settings := world.Object{"zone": world.Object{"id": "z"}}
	for i := range count {
		settings[settingKey(i)] = "x"
	}
	return settings
}
