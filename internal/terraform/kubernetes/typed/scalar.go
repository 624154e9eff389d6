package typed

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
)

// scalarCodec converts one scalar. Both directions see only known values.
type scalarCodec struct {
	toAPI   func(cty.Value) any
	fromAPI func(any) cty.Value
}

func codecFor(field string, ctyType cty.Type, goType reflect.Type) *scalarCodec {
	switch {
	case ctyType == cty.String && apitypes.IsBytes(goType) && field != "data" && field != "binaryData":
		return textCodec(
			func(text string) any { return base64.StdEncoding.EncodeToString([]byte(text)) },
			func(text string) string {
				decoded, _ := base64.StdEncoding.DecodeString(text)
				return string(decoded)
			})
	case ctyType == cty.String && goType.Kind() == reflect.Int32 && (field == "mode" || field == "defaultMode"):
		return textCodec(
			func(text string) any {
				if mode, err := strconv.ParseInt(text, 8, 32); err == nil {
					return strconv.FormatInt(mode, 10)
				}
				return text
			},
			func(text string) string {
				mode, _ := strconv.ParseInt(text, 10, 32)
				return "0" + strconv.FormatInt(mode, 8)
			})
	case ctyType == cty.String:
		return textCodec(func(text string) any { return apitypes.Respell(text, goType) }, func(text string) string { return text })
	case ctyType == cty.Bool:
		return &scalarCodec{
			toAPI:   func(v cty.Value) any { return v.True() },
			fromAPI: func(v any) cty.Value { return cty.BoolVal(v == true) },
		}
	}
	return &scalarCodec{
		toAPI: func(v cty.Value) any { return json.Number(v.AsBigFloat().Text('f', -1)) },
		fromAPI: func(v any) cty.Value {
			number, err := convert.Convert(cty.StringVal(fmt.Sprint(v)), cty.Number)
			if err != nil {
				return cty.Zero
			}
			return number
		},
	}
}

// textCodec is for string attributes. They may stand for numbers, which digest like their text.
func textCodec(toAPI func(string) any, fromAPI func(string) string) *scalarCodec {
	return &scalarCodec{
		toAPI: func(v cty.Value) any { return toAPI(v.AsString()) },
		fromAPI: func(v any) cty.Value {
			return cty.StringVal(fromAPI(fmt.Sprint(v)))
		},
	}
}
