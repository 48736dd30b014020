package main

import (
	"encoding/json"
	"errors"
)

// An input is the dataset in each form in which a host might hold it.
type input struct {
	typed  dataset
	text   string
	fields map[string]json.RawMessage // the text of each top-level field
}

func newInput(rows int) (*input, error) {
	text, err := json.Marshal(generate(rows))
	if err != nil {
		return nil, err
	}
	in := &input{text: string(text)}
	return in, errors.Join(json.Unmarshal(text, &in.typed), json.Unmarshal(text, &in.fields))
}

// asJSON returns each field as a json.RawMessage.
func (in *input) asJSON() object {
	fields := object{}
	for name, text := range in.fields {
		fields[name] = text
	}
	return fields
}

// asGoMaps returns each field as the maps and slices of encoding/json.
func (in *input) asGoMaps() (object, error) {
	var fields object
	err := json.Unmarshal([]byte(in.text), &fields)
	return fields, err
}
