package wire

import (
	"strings"
	"testing"

	// These register the definitions of both protocols.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// fields holds each number by its name in the definition. A name that only one protocol has starts with that.
var fields = map[string]Field{
	"DynamicValue.msgpack": dynamicValueMsgpack,

	"5 ValidateResourceTypeConfig.Request.type_name": TypeName, "5 ValidateResourceTypeConfig.Request.config": ValidateConfig,
	"6 ValidateResourceConfig.Request.type_name": TypeName, "6 ValidateResourceConfig.Request.config": ValidateConfig,
	"5 PrepareProviderConfig.Request.config": ValidateSettings, "5 PrepareProviderConfig.Response.diagnostics": ValidateDiagnostics,
	"6 ValidateProviderConfig.Request.config": ValidateSettings, "6 ValidateProviderConfig.Response.diagnostics": ValidateDiagnostics,
	"5 Configure.Request.config": ConfigureSettings, "5 Configure.Request.client_capabilities": ConfigureCapabilities,
	"6 ConfigureProvider.Request.config": ConfigureSettings, "6 ConfigureProvider.Request.client_capabilities": ConfigureCapabilities,
	"5 Configure.Response.diagnostics": ConfigureDiagnostics, "6 ConfigureProvider.Response.diagnostics": ConfigureDiagnostics,
	"ClientCapabilities.deferral_allowed": DeferralAllowed,

	"ReadResource.Request.type_name": TypeName, "ReadResource.Request.current_state": ReadCurrentState, "ReadResource.Request.private": ReadPrivate,
	"ReadResource.Request.provider_meta": ReadProviderMeta, "ReadResource.Request.current_identity": ReadIdentity,
	"ReadResource.Response.new_state": ReadNewState, "ReadResource.Response.diagnostics": ReadDiagnostics,
	"ReadResource.Response.private": ReadNewPrivate, "ReadResource.Response.new_identity": ReadNewIdentity,

	"PlanResourceChange.Request.type_name": TypeName, "PlanResourceChange.Request.prior_state": PlanPriorState,
	"PlanResourceChange.Request.proposed_new_state": PlanProposedState, "PlanResourceChange.Request.config": PlanConfig,
	"PlanResourceChange.Request.prior_private": PlanPriorPrivate, "PlanResourceChange.Response.planned_state": PlanPlannedState,
	"PlanResourceChange.Response.requires_replace": PlanRequiresReplace, "PlanResourceChange.Response.planned_private": PlanPlannedPrivate,
	"PlanResourceChange.Response.diagnostics": PlanDiagnostics,

	"ApplyResourceChange.Request.type_name": TypeName, "ApplyResourceChange.Request.prior_state": ApplyPriorState,
	"ApplyResourceChange.Request.planned_state": ApplyPlannedState, "ApplyResourceChange.Request.config": ApplyConfig,
	"ApplyResourceChange.Request.planned_private": ApplyPlannedPrivate, "ApplyResourceChange.Request.provider_meta": ApplyProviderMeta,
	"ApplyResourceChange.Request.planned_identity": ApplyPlannedIdentity, "ApplyResourceChange.Response.new_state": ApplyNewState,
	"ApplyResourceChange.Response.private": ApplyNewPrivate, "ApplyResourceChange.Response.diagnostics": ApplyDiagnostics,
	"ApplyResourceChange.Response.new_identity": ApplyNewIdentity,

	"ReadDataSource.Request.type_name": TypeName, "ReadDataSource.Request.config": DataConfig,
	"ReadDataSource.Response.state": DataState, "ReadDataSource.Response.diagnostics": DataDiagnostics,

	"Diagnostic.severity": diagnosticSeverity, "Diagnostic.summary": diagnosticSummary, "Diagnostic.detail": diagnosticDetail,

	"GetProviderSchema.Response.provider": schemasProvider, "GetProviderSchema.Response.resource_schemas": schemasResources,
	"GetProviderSchema.Response.data_source_schemas": schemasDataSources, "GetProviderSchema.Response.diagnostics": SchemasDiagnostics,
	"GetProviderSchema.Response.server_capabilities": schemasCapabilities, "ServerCapabilities.get_provider_schema_optional": capabilitySchemaOptional,
	"GetProviderSchema.Response.ResourceSchemasEntry.key": entryKey, "GetProviderSchema.Response.ResourceSchemasEntry.value": entryValue,
	"Schema.block": schemaBlock, "Schema.Block.attributes": blockAttributes, "Schema.Block.block_types": blockTypes,
	"Schema.Attribute.name": attributeName, "Schema.Attribute.type": attributeType, "Schema.Attribute.required": attributeRequired,
	"Schema.Attribute.optional": attributeOptional, "Schema.Attribute.computed": attributeComputed, "6 Schema.Attribute.nested_type": attributeNested,
	"6 Schema.Object.attributes": nestedAttributes, "6 Schema.Object.nesting": nestedMode,
	"Schema.NestedBlock.type_name": attributeName, "Schema.NestedBlock.block": nestedBlock, "Schema.NestedBlock.nesting": nestedMode,
}

func TestNumbersAreThoseOfTheProtocolsDefinition(t *testing.T) {
	for _, protocol := range []string{"5", "6"} {
		find := func(name string) protoreflect.Descriptor {
			descriptor, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName("tfplugin" + protocol + "." + name))
			if err != nil {
				t.Fatalf("protocol %s lacks %s", protocol, name)
			}
			return descriptor
		}
		for name, number := range fields {
			if name = strings.TrimPrefix(name, protocol+" "); strings.Contains(name, " ") {
				continue
			}
			if field, _ := find(name).(protoreflect.FieldDescriptor); field.Number() != number {
				t.Errorf("%s is field %d in protocol %s, not %d", name, field.Number(), protocol, number)
			}
		}
		for name, severity := range map[string]Severity{"Diagnostic.ERROR": Error, "Diagnostic.WARNING": Warning} {
			if value, _ := find(name).(protoreflect.EnumValueDescriptor); int(value.Number()) != int(severity) {
				t.Errorf("%s is %d in protocol %s, not %d", name, value.Number(), protocol, severity)
			}
		}
		for _, method := range []string{Read, Plan, Apply, ReadDataSource, map[string]string{"5": Validate5, "6": Validate6}[protocol]} {
			find("Provider." + method)
		}
	}
}
