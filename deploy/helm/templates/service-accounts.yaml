{{- /* One each, so that a right goes only to the component that uses it. */ -}}
{{- range $component := list "ingest" "worker" "api" "mcp-gateway" "prune" "test" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "agent-center.metadata" (list $ $component) | nindent 2 }}
  {{- with $.Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
{{- end }}
