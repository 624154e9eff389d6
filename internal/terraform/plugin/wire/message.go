// Package wire reads and edits messages of Terraform's plugin protocol without
// decoding them whole. Fields that it does not know pass through, and the ones
// that it knows have the same numbers in versions 5 and 6.
package wire

import (
	"iter"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
)

// Message is an encoded protocol buffer. Edits return a copy.
type Message []byte

// Field is a field's number within its message.
type Field = protowire.Number

type rawField struct {
	number Field
	kind   protowire.Type
	// whole is the tag and the value; value is the encoded value alone.
	whole, value []byte
}

func (m Message) fields() iter.Seq[rawField] {
	return func(yield func(rawField) bool) {
		for rest := []byte(m); len(rest) > 0; {
			number, kind, length := protowire.ConsumeField(rest)
			if length < 0 {
				return
			}
			_, _, tagLength := protowire.ConsumeTag(rest)
			if !yield(rawField{number, kind, rest[:length], rest[tagLength:length]}) {
				return
			}
			rest = rest[length:]
		}
	}
}

// All yields each value of a repeated message, string or bytes field.
func (m Message) All(field Field) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		for f := range m.fields() {
			if f.number == field && f.kind == protowire.BytesType {
				if value, _ := protowire.ConsumeBytes(f.value); !yield(value) {
					return
				}
			}
		}
	}
}

// Get returns a message, string or bytes field, or nil.
func (m Message) Get(field Field) Message {
	for value := range m.All(field) {
		return value
	}
	return nil
}

// Number returns an integer, enum or boolean field, or 0.
func (m Message) Number(field Field) uint64 {
	for f := range m.fields() {
		if f.number == field && f.kind == protowire.VarintType {
			value, _ := protowire.ConsumeVarint(f.value)
			return value
		}
	}
	return 0
}

// With replaces a field, or removes it if value is nil.
func (m Message) With(field Field, value []byte) Message {
	edited := make(Message, 0, len(m)+len(value))
	for f := range m.fields() {
		if f.number != field {
			edited = append(edited, f.whole...)
		}
	}
	if value == nil {
		return edited
	}
	return edited.Append(field, value)
}

// Append adds a value to a repeated field.
func (m Message) Append(field Field, value []byte) Message {
	return protowire.AppendBytes(protowire.AppendTag(m[:len(m):len(m)], field, protowire.BytesType), value)
}

const dynamicValueMsgpack Field = 1

// Value decodes a DynamicValue field. An absent one is null.
func (m Message) Value(field Field, of cty.Type) (cty.Value, error) {
	packed := m.Get(field).Get(dynamicValueMsgpack)
	if len(packed) == 0 {
		return cty.NullVal(of), nil
	}
	return msgpack.Unmarshal(packed, of)
}

// WithValue replaces a DynamicValue field.
func (m Message) WithValue(field Field, value cty.Value, of cty.Type) (Message, error) {
	packed, err := msgpack.Marshal(value, of)
	if err != nil {
		return m, err
	}
	return m.With(field, Message{}.Append(dynamicValueMsgpack, packed)), nil
}
