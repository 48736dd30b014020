package signature_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/signature"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

func TestParseReadsParametersAndResult(t *testing.T) {
	s, err := signature.Parse("(q :string, all? :boolean?\n rows [{:id :int tags [:keyword]?}])->{items [:string]}?")
	require.NoError(t, err)
	var params []string
	for _, p := range s.Params {
		params = append(params, p.Name+" "+p.Type.String())
	}
	assert.Equal(t, []string{"q :string", "all? :bool?", "rows [{id :int, tags [:keyword]?}]"}, params)
	assert.Equal(t, "{items [:string]}?", s.Result.String())

	s, err = signature.Parse(":int")
	require.NoError(t, err)
	assert.Empty(t, s.Params)
}

func TestParseNamesTheFault(t *testing.T) {
	for text, message := range map[string]string{
		"":                           "expected a type",
		"(x :int ->":                 "but the contract ends",
		"(x :int)":                   "expected -> and the type of the result",
		"(x int) -> :int":            `expected a type such as :string, [:int] or {id :int} at "int) -> :int"`,
		"(x :strng) -> :int":         "did you mean :string?",
		"() -> :list":                "the types are :any :string",
		"() -> :":                    "unknown type",
		"(x :int, x :int) -> :int":   `the parameter "x" is named twice`,
		"() -> {a-b :int, a_b :int}": `the field "a_b" is named twice`,
		"() -> [:int :int]":          "expected ] after the one type",
		"() -> :int :int":            "expected the end of the contract",
		"() -> {[:int]}":             "expected the name of a field or }",
		strings.Repeat("[", 1e6):     "nested more than 64 deep",
	} {
		_, err := signature.Parse(text)
		assert.ErrorContains(t, err, message, "%.40s", text)
	}
}

func TestCheck(t *testing.T) {
	c := value.NewShared()
	for _, test := range []struct{ typ, json, misfit string }{
		{":any", `null`, ""},
		{":int?", `null`, ""},
		{":int", `null`, "expected :int, got nil"},
		{":int", `100000000000000000000`, ""},
		{":int", `1.0`, "expected :int, got a float: 1.0"},
		{":float", `1`, ""},
		{":keyword", `"a"`, `expected :keyword, got a string: "a"`},
		{":datetime", `"2024-01-01"`, `expected :datetime, got a string: "2024-01-01"`},
		{":map", `[]`, "expected :map, got a vector: []"},
		{"[:bool]", `[true, false]`, ""},
		{"{id :int, name :string?}", `{"id": 1, "more": 2}`, ""},
		{"{user-id :int}", `{"user_id": 1}`, ""},
		{"{user_id :int}", `{"user-id": 1}`, ""},
		{"{id :any}", `{"di": 1}`, `the field id (:any) is missing from {"di" 1}`},
		{"[{id :int}]", `[{"id": 1}, {"id": 2}, {"id": "x"}]`, `at [2].id: expected :int, got a string: "x"`},
	} {
		typ, err := signature.ParseType(test.typ)
		require.NoError(t, err)
		for _, keywordKeys := range []bool{false, true} {
			v, err := c.ParseJSONString(test.json, keywordKeys)
			require.NoError(t, err)
			if test.misfit == "" {
				assert.NoError(t, typ.Check(c, v), test)
				assert.Zero(t, testing.AllocsPerRun(3, func() { _ = typ.Check(c, v) }), test)
			} else if !keywordKeys {
				assert.EqualError(t, typ.Check(c, v), test.misfit)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("(q :string, limit :int?) -> {items [:string]?}", `{"items": ["a", 1]}`)
	f.Add("[{a-b {c? :any}}]", `[{"a_b": {"c?": null}}]`)
	f.Fuzz(func(t *testing.T, text, json string) {
		s, err := signature.Parse(text)
		if err != nil {
			return
		}
		again, err := signature.ParseType(s.Result.String())
		require.NoError(t, err)
		require.Equal(t, s.Result.String(), again.String())
		c := value.NewShared()
		v, _ := c.ParseJSONString(json, false)
		require.Equal(t, s.Result.Check(c, v), again.Check(c, v))
	})
}

func TestDateTimeAdmitsDatesAndInstantsOnly(t *testing.T) {
	c := value.NewShared()
	typ, err := signature.ParseType(":datetime")
	require.NoError(t, err)
	for name, text := range map[string]string{"Instant/parse": "2024-01-01T00:00:00Z", "LocalDate/parse": "2024-01-01", "re-pattern": "a"} {
		parse, found := builtin.Lookup(name)
		require.True(t, found)
		misfit := typ.Check(c, parse.Fn(c, []value.Value{value.String(text)}))
		assert.Equal(t, name != "re-pattern", misfit == nil, name)
	}
}
