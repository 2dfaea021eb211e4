package object

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire/wiretest"
)

func packed(t *testing.T, s *structpb.Struct) *structpb.Struct {
	t.Helper()
	encoded, err := proto.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	p := &structpb.Struct{}
	wire.Pack(p, string(encoded))
	return p
}

func TestViewEqualsStructpb(t *testing.T) {
	g := wiretest.New(2)
	for range 500 {
		s, value := g.Struct(3), g.Value(2)
		checkView(t, Of(s), structpb.NewStructValue(s))
		checkView(t, Of(packed(t, s)), structpb.NewStructValue(s))
		checkView(t, OfValue(structpb.NewStructValue(packed(t, s))), structpb.NewStructValue(s))
		checkView(t, OfValue(value), value)
		if got := Unpack(packed(t, s)); !proto.Equal(s, got) {
			t.Fatalf("Unpack: -want +got:\n%s", cmp.Diff(s, got, protocmp.Transform()))
		}
	}
}

func checkView(t *testing.T, v View, want *structpb.Value) {
	t.Helper()
	fields, items := want.GetStructValue().GetFields(), want.GetListValue().GetValues()
	if !v.Exists() || !proto.Equal(v.Value(), want) || v.Len() != len(fields)+len(items) ||
		v.Str() != want.GetStringValue() || v.Bool() != want.GetBoolValue() || v.Float() != want.GetNumberValue() {
		t.Fatalf("the view %+v differs from %v", v, want)
	}
	yielded := 0
	for key, field := range v.Fields() {
		if yielded++; v.Get(key) != field {
			t.Fatalf("Get and Fields differ on %q of %v", key, want)
		}
		checkView(t, field, fields[key])
	}
	for i, item := range slices.Collect(v.Items()) {
		yielded++
		checkView(t, item, items[i])
	}
	if yielded != v.Len() {
		t.Fatalf("%d values were yielded of %v", yielded, want)
	}
}

func TestAnyEqualsKubernetesJSON(t *testing.T) {
	g := wiretest.New(3)
	for range 500 {
		s := g.Struct(3)
		text, err := protojson.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		var want any
		if err := json.Unmarshal(text, &want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, Of(s).Any()); diff != "" {
			t.Fatalf("-want +got:\n%s", diff)
		}
	}
}

func sample(t *testing.T) *structpb.Struct {
	t.Helper()
	s, err := structpb.NewStruct(map[string]any{
		"spec": map[string]any{"name": "db", "size": 3, "on": true, "none": nil, "zones": []any{"a", "b"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return packed(t, s)
}

func TestKind(t *testing.T) {
	v := Of(sample(t))
	cases := map[string]struct {
		view View
		want Kind
	}{
		"NilStruct":     {Of(nil), Missing},
		"NilValue":      {OfValue(nil), Missing},
		"EmptyStruct":   {Of(&structpb.Struct{}), Map},
		"ValueOfNoKind": {OfValue(&structpb.Value{}), Null},
		"NoPath":        {v.Get(), Map},
		"AbsentKey":     {v.Get("status", "id"), Missing},
		"KeyOfAString":  {v.Get("spec", "name", "x"), Missing},
		"KeyOfAList":    {v.Get("spec", "zones", "a"), Missing},
		"Null":          {v.Get("spec", "none"), Null},
		"Bool":          {v.Get("spec", "on"), Bool},
		"Number":        {v.Get("spec", "size"), Number},
		"String":        {v.Get("spec", "name"), String},
		"List":          {v.Get("spec", "zones"), List},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if got := tc.view.Kind(); got != tc.want {
				t.Errorf("Kind() = %d, want %d", got, tc.want)
			}
		})
	}
}

func TestReadsAllocateNothing(t *testing.T) {
	s := sample(t)
	var sum int
	allocations := testing.AllocsPerRun(10, func() {
		spec := Of(s).Get("spec")
		size, _ := spec.Get("size").Int()
		sum = int(size) + spec.Len()
		for key := range spec.Fields() {
			sum += len(key)
		}
		for zone := range spec.Get("zones").Items() {
			sum += len(zone.Str())
		}
	})
	if allocations != 0 || sum != 29 {
		t.Errorf("got %v allocations and the sum %d, want 0 and 29", allocations, sum)
	}
}

func TestAnnotatedEqualsEditingMaps(t *testing.T) {
	g := wiretest.New(3)
	for range 500 {
		s, metadata, annotations := g.Struct(2), g.Struct(1), g.Struct(1)
		if g.IntN(4) > 0 {
			s.Fields["metadata"] = structpb.NewStructValue(metadata)
		} else {
			metadata = &structpb.Struct{Fields: map[string]*structpb.Value{}}
		}
		if s.GetFields()["metadata"] != nil && g.IntN(4) > 0 {
			metadata.Fields["annotations"] = structpb.NewStructValue(annotations)
		} else {
			clear(annotations.GetFields())
		}
		before, keys := Of(s), append(slices.Sorted(maps.Keys(annotations.GetFields())), "new", strings.Repeat("long", 40))
		edits := make([]Edit, 1+g.IntN(5))
		for i := range edits {
			e := Edit{Key: keys[g.IntN(len(keys))], Text: g.Text(), Remove: g.IntN(3) == 0}
			if edits[i], annotations.Fields[e.Key] = e, structpb.NewStringValue(e.Text); e.Remove {
				delete(annotations.GetFields(), e.Key)
			}
		}
		s.Fields["metadata"], metadata.Fields["annotations"] = structpb.NewStructValue(metadata), structpb.NewStructValue(annotations)
		got := before.Annotated(edits)
		if !wire.Sound(got.content) || !proto.Equal(s, got.Struct()) {
			t.Fatalf("%v: -want +got:\n%s", edits, cmp.Diff(s, got.Struct(), protocmp.Transform()))
		}
	}
}
