{{- if .Values.httpRoute.enabled -}}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "agent-center.metadata" (list . "") | nindent 2 }}
  {{- with .Values.httpRoute.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- /* The API server's defaults are spelled out, or Argo CD would see a difference for ever. */}}
  parentRefs:
    {{- range .Values.httpRoute.parentRefs }}
    - {{ merge (deepCopy .) (dict "group" "gateway.networking.k8s.io" "kind" "Gateway") | toJson }}
    {{- end }}
  hostnames: [{{ include "agent-center.publicHost" . | quote }}]
  rules:
    {{- range include "agent-center.routes" . | fromYamlArray }}
    - matches:
        {{- range .exact }}
        - path: { type: Exact, value: {{ . | quote }} }
        {{- end }}
        {{- range .prefix }}
        - path: { type: PathPrefix, value: {{ . | quote }} }
        {{- end }}
      backendRefs:
        - { group: '', kind: Service, name: {{ include "agent-center.name" (list $ .service) }}, port: 8765, weight: 1 }
      {{- with $.Values.httpRoute.requestTimeout }}
      timeouts: { request: {{ . | quote }} }
      {{- end }}
    {{- end }}
{{- end }}
