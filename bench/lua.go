package main

import (
	"encoding/json"
	"errors"

	lua "github.com/yuin/gopher-lua"
)

type luaEngine struct {
	state *lua.LState
	data  lua.LValue
}

// newLua opens only the libraries a sandbox would, and json.
func newLua() engine {
	state := lua.NewState(lua.Options{SkipOpenLibs: true, RegistrySize: 256, RegistryGrowStep: 1 << 16, RegistryMaxSize: 1 << 24})
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenTable, lua.OpenString, lua.OpenMath} {
		state.Push(state.NewFunction(open))
		state.Call(0, 0)
	}
	state.SetGlobal("json", state.SetFuncs(state.NewTable(), map[string]lua.LGFunction{"decode": luaDecode, "encode": luaEncode}))
	return &luaEngine{state: state, data: lua.LNil}
}

func (e *luaEngine) load(text string) (err error) {
	e.data, err = parseForLua(e.state, text)
	return err
}

func (e *luaEngine) compile(source string) (program, error) {
	if err := e.state.DoString(source); err != nil {
		return nil, err
	}
	main, ok := e.state.GetGlobal("main").(*lua.LFunction)
	if !ok {
		return nil, errors.New("no main function")
	}
	return func() (exporter, error) {
		if err := e.state.CallByParam(lua.P{Fn: main, NRet: 1, Protect: true}, e.data); err != nil {
			return nil, err
		}
		result := e.state.Get(-1)
		e.state.Pop(1)
		return func() ([]byte, error) { return json.Marshal(fromLua(result)) }, nil
	}, nil
}

// luaDecode is json.decode. Lua has no JSON of its own, and hosts usually
// lend it encoding/json in this way.
func luaDecode(state *lua.LState) int {
	value, err := parseForLua(state, state.CheckString(1))
	if err != nil {
		state.RaiseError("%v", err)
	}
	state.Push(value)
	return 1
}

// luaEncode is json.encode, lent in the same way.
func luaEncode(state *lua.LState) int {
	text, err := json.Marshal(fromLua(state.CheckAny(1)))
	if err != nil {
		state.RaiseError("%v", err)
	}
	state.Push(lua.LString(text))
	return 1
}

func parseForLua(state *lua.LState, text string) (lua.LValue, error) {
	var value any
	err := json.Unmarshal([]byte(text), &value)
	return toLua(state, value), err
}

func toLua(state *lua.LState, value any) lua.LValue {
	switch value := value.(type) {
	case bool:
		return lua.LBool(value)
	case float64:
		return lua.LNumber(value)
	case string:
		return lua.LString(value)
	case []any:
		table := state.CreateTable(len(value), 0)
		for _, v := range value {
			table.Append(toLua(state, v))
		}
		return table
	case map[string]any:
		table := state.CreateTable(0, len(value))
		for k, v := range value {
			table.RawSetString(k, toLua(state, v))
		}
		return table
	}
	return lua.LNil
}

func fromLua(value lua.LValue) any {
	switch value := value.(type) {
	case lua.LBool, lua.LNumber, lua.LString:
		return value
	case *lua.LTable:
		if value.Len() > 0 {
			list := make([]any, value.Len())
			for i := range list {
				list[i] = fromLua(value.RawGetInt(i + 1))
			}
			return list
		}
		fields := map[string]any{}
		value.ForEach(func(k, v lua.LValue) { fields[k.String()] = fromLua(v) })
		return fields
	}
	return nil
}
