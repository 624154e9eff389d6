package configuration

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Module is what the files of one module say beyond what a provider is told.
type Module struct {
	// Required holds the entries of required_providers by their local names.
	Required map[string]Requirement
	// blockVersions holds the deprecated version arguments of provider blocks.
	blockVersions map[providerBlock]string
	// calls names the module blocks.
	calls []string
	moves []move
	// resources holds the resource blocks by type and name.
	resources map[string]map[string]resourceBlock
}

// Requirement is an entry of required_providers. Either field may be empty.
type Requirement struct{ Source, Version string }

type providerBlock struct{ localName, alias string }

// ReadModule reads the files in the root of a folder. Only OpenTofu reads those that end in .tofu.
// What cannot be read or parsed is passed over, because Terraform refuses such a module itself.
func ReadModule(folder fs.FS, isOpenTofu bool) Module {
	m := Module{Required: map[string]Requirement{}, blockVersions: map[providerBlock]string{}, resources: map[string]map[string]resourceBlock{}}
	for _, name := range configurationFiles(folder, isOpenTofu) {
		text, _ := fs.ReadFile(folder, name)
		var file *hcl.File
		if path.Ext(name) == ".json" {
			file, _ = hcljson.Parse(text, name)
		} else {
			file, _ = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
		}
		m.add(file.Body)
	}
	return m
}

// configurationFiles lists the files in the order in which Terraform merges them, which has override files last.
func configurationFiles(folder fs.FS, isOpenTofu bool) []string {
	entries, _ := fs.ReadDir(folder, ".")
	var primary, overrides []string
	for _, entry := range entries {
		name := entry.Name()
		withoutJSON := strings.TrimSuffix(name, ".json")
		stem, language := strings.TrimSuffix(withoutJSON, path.Ext(withoutJSON)), path.Ext(withoutJSON)
		hasTofuTwin := slices.ContainsFunc(entries, func(twin fs.DirEntry) bool { return twin.Name() == stem+".tofu"+name[len(withoutJSON):] })
		isRead := language == ".tf"
		if isOpenTofu && hasTofuTwin {
			isRead = language == ".tofu"
		}
		switch {
		case !isRead || strings.HasPrefix(name, "."):
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}

// add merges one file. What it says about a provider replaces what earlier files said.
func (m *Module) add(file hcl.Body) {
	for _, terraform := range blocks(file, "terraform") {
		for _, required := range blocks(terraform.Body, "required_providers") {
			entries, _ := required.Body.JustAttributes()
			for localName, entry := range entries {
				m.Required[localName] = requirementOf(entry.Expr)
			}
		}
	}
	for _, provider := range blocks(file, "provider", "name") {
		if version := argument(provider.Body, "version"); version != "" {
			m.blockVersions[providerBlock{provider.Labels[0], argument(provider.Body, "alias")}] = version
		}
	}
	for _, module := range blocks(file, "module", "name") {
		m.calls = append(m.calls, module.Labels[0])
	}
	for _, resource := range blocks(file, "resource", "type", "name") {
		if strings.HasPrefix(resource.Labels[0], "kubernetes_") {
			m.addResource(resource)
		}
	}
	for _, moved := range blocks(file, "moved") {
		if ends, _ := moved.Body.JustAttributes(); ends["from"] != nil && ends["to"] != nil {
			m.moves = append(m.moves, move{from: stepsOf(ends["from"].Expr), to: stepsOf(ends["to"].Expr)})
		}
	}
}

// requirementOf reads an object with a source and a version, or the older form, which is a version alone.
func requirementOf(entry hcl.Expression) Requirement {
	pairs, problems := hcl.ExprMap(entry)
	if problems.HasErrors() {
		return Requirement{Version: literal(entry)}
	}
	fields := map[string]string{}
	for _, pair := range pairs {
		fields[literal(pair.Key)] = literal(pair.Value)
	}
	return Requirement{Source: fields["source"], Version: fields["version"]}
}

// Source returns the source of the provider that has a local name in the module.
func (m Module) Source(localName string) string {
	return cmp.Or(m.Required[localName].Source, localName)
}

func blocks(body hcl.Body, blockType string, labelNames ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: blockType, LabelNames: labelNames}}})
	return content.Blocks
}

func argument(body hcl.Body, name string) string { return literal(expressionOf(body, name)) }

// expressionOf returns the expression of an argument, which is null if that is not set.
func expressionOf(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if attribute := content.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return hcl.StaticExpr(cty.NullVal(cty.DynamicPseudoType), hcl.Range{})
}

// literal returns the text of a constant, or "" for any other expression.
func literal(expression hcl.Expression) string {
	// Without a context, a template in a JSON file would be taken for its text.
	value, _ := expression.Value(&hcl.EvalContext{})
	text, err := convert.Convert(value, cty.String)
	if err != nil || text.IsNull() || !text.IsKnown() {
		return ""
	}
	return text.AsString()
}
