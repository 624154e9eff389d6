package wire

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Block is the schema of a resource or of an object nested in it.
type Block struct {
	Attributes map[string]Attribute
	// Type is the type of the block's values.
	Type cty.Type
}

// Attribute is an attribute or a nested block.
type Attribute struct {
	Type     cty.Type
	Computed bool
	// Settable is false for what only the provider sets.
	Settable bool
	// Nested is the schema of the attribute's objects, if it holds any.
	Nested *Block
}

// Schemas is the response to GetProviderSchema.
type Schemas Message

// SchemasDiagnostics is a field of [Schemas].
const SchemasDiagnostics Field = 4

const (
	schemasProvider     Field = 1
	schemasResources    Field = 2
	schemasDataSources  Field = 3
	schemasCapabilities Field = 6

	capabilitySchemaOptional Field = 2

	entryKey   Field = 1
	entryValue Field = 2

	schemaBlock     Field = 2
	blockAttributes Field = 2
	blockTypes      Field = 3

	attributeName     Field = 1
	attributeType     Field = 2
	attributeRequired Field = 4
	attributeOptional Field = 5
	attributeComputed Field = 6
	attributeNested   Field = 10

	nestedAttributes Field = 1
	nestedBlock      Field = 2
	nestedMode       Field = 3
)

// CallOptional reports whether a provider process works without being asked for its schemas.
func (s Schemas) CallOptional() bool {
	return Message(s).Get(schemasCapabilities).Number(capabilitySchemaOptional) != 0
}

// ResourceNames lists the resource types.
func (s Schemas) ResourceNames() []string {
	var names []string
	for entry := range Message(s).All(schemasResources) {
		names = append(names, string(entry.Get(entryKey)))
	}
	return names
}

// Provider decodes the schema of the provider block.
func (s Schemas) Provider() (*Block, error) {
	return decodeBlock(Message(s).Get(schemasProvider).Get(schemaBlock), blockAttributes)
}

// Resource decodes the schema of one resource type.
func (s Schemas) Resource(name string) (*Block, error) { return s.find(schemasResources, name) }

// DataSource decodes the schema of one data source.
func (s Schemas) DataSource(name string) (*Block, error) { return s.find(schemasDataSources, name) }

func (s Schemas) find(table Field, name string) (*Block, error) {
	for entry := range Message(s).All(table) {
		if string(entry.Get(entryKey)) == name {
			return decodeBlock(entry.Get(entryValue).Get(schemaBlock), blockAttributes)
		}
	}
	return nil, fmt.Errorf("the provider has no schema for %s", name)
}

// decodeBlock reads a block, or a nested type, whose attributes have another field number.
func decodeBlock(m Message, attributes Field) (*Block, error) {
	block := &Block{Attributes: map[string]Attribute{}}
	for encoded := range m.All(attributes) {
		a := Attribute{
			Computed: encoded.Number(attributeComputed) != 0,
			Settable: encoded.Number(attributeRequired)+encoded.Number(attributeOptional) != 0,
		}
		var err error
		if nested := encoded.Get(attributeNested); nested == nil {
			a.Type, err = ctyjson.UnmarshalType(encoded.Get(attributeType))
		} else if a.Nested, err = decodeBlock(nested, nestedAttributes); err == nil {
			a.Type = nest(a.Nested.Type, nested.Number(nestedMode))
		}
		if err != nil {
			return nil, err
		}
		block.Attributes[string(encoded.Get(attributeName))] = a
	}
	for encoded := range m.All(blockTypes) {
		nested, err := decodeBlock(encoded.Get(nestedBlock), blockAttributes)
		if err != nil {
			return nil, err
		}
		block.Attributes[string(encoded.Get(attributeName))] = Attribute{
			Type: nest(nested.Type, encoded.Number(nestedMode)), Settable: true, Nested: nested,
		}
	}
	types := make(map[string]cty.Type, len(block.Attributes))
	for name, a := range block.Attributes {
		types[name] = a.Type
	}
	block.Type = cty.Object(types)
	return block, nil
}

func nest(object cty.Type, mode uint64) cty.Type {
	const asList, asSet, asMap = 2, 3, 4
	switch mode {
	case asList:
		return cty.List(object)
	case asSet:
		return cty.Set(object)
	case asMap:
		return cty.Map(object)
	}
	return object
}
