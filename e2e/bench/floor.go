package main

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/go-json-experiment/json"
)

// floorVariable makes this program the process that serves constant patches.
const floorVariable = "HOOKTRAIL_BENCH_FLOOR"

var constantPatches = map[string]string{
	"first": `[{"op":"add","path":"/metadata/labels/first","value":"1"}]`,
	"last":  `[{"op":"add","path":"/metadata/labels/last","value":"1"}]`,
	"label": `[{"op":"add","path":"/metadata/labels/cost-center","value":"42"}]`,
	"sidecar": `[{"op":"add","path":"/spec/template/metadata/labels/mesh","value":"on"},
{"op":"add","path":"/spec/template/metadata/annotations","value":{"mesh.example.com/status":"injected"}},
{"op":"add","path":"/spec/template/spec/volumes","value":[{"name":"mesh-certs","emptyDir":{"medium":"Memory"}}]},
{"op":"add","path":"/spec/template/spec/initContainers","value":[{"name":"mesh-init","image":"mesh/init:1.2","args":["-p","15001"],
 "securityContext":{"capabilities":{"add":["NET_ADMIN"]}}}]},
{"op":"add","path":"/spec/template/spec/containers/-","value":{"name":"mesh-proxy","image":"mesh/proxy:1.2","args":["proxy","sidecar"],
 "env":[{"name":"POD_NAME","valueFrom":{"fieldRef":{"fieldPath":"metadata.name"}}},{"name":"LOG_LEVEL","value":"warn"}],
 "ports":[{"name":"metrics","containerPort":15090}],"readinessProbe":{"httpGet":{"path":"/ready","port":15021}},
 "resources":{"requests":{"cpu":"100m","memory":"128Mi"}},"volumeMounts":[{"name":"mesh-certs","mountPath":"/etc/certs"}]}}]`,
}

// floorAddress is the line that the floor's process prints once it listens.
type floorAddress struct {
	URL      string
	CABundle []byte
}

// serveFloorIfAsked does not return in the floor's process. Like the recorder, that speaks HTTP/1.1 over TLS.
func serveFloorIfAsked() {
	if os.Getenv(floorVariable) == "" {
		return
	}
	server := httptest.NewTLSServer(http.HandlerFunc(patchConstant))
	caBundle := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	line, _ := json.Marshal(floorAddress{server.URL, caBundle}) // Text and bytes always encode.
	fmt.Println(string(line))
	select {}
}

func patchConstant(w http.ResponseWriter, r *http.Request) {
	var review struct {
		Request struct {
			UID string `json:"uid"`
		} `json:"request"`
	}
	if err := json.UnmarshalRead(r.Body, &review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, map[string]any{ // The API server reports an answer that it did not get.
		"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
		"response": map[string]any{
			"uid": review.Request.UID, "allowed": true, "patchType": "JSONPatch", "patch": []byte(constantPatches[r.URL.Path[1:]]),
		},
	})
}
