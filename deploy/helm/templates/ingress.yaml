{{- if .Values.ingress.enabled }}
{{- $host := include "agent-center.publicHost" . -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "agent-center.metadata" (list . "") | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- if eq (urlParse (trim .Values.publicUrl)).scheme "https" }}
  tls:
    - hosts: [{{ $host | quote }}]
      {{- with .Values.ingress.tlsSecretName }}
      secretName: {{ . | quote }}
      {{- end }}
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          {{- range $route := include "agent-center.routes" . | fromYamlArray }}
          {{- range $type := list "exact" "prefix" }}
          {{- range get $route $type | default list }}
          - path: {{ . | quote }}
            pathType: {{ title $type }}
            backend:
              service:
                name: {{ include "agent-center.name" (list $ $route.service) }}
                port: { name: http }
          {{- end }}
          {{- end }}
          {{- end }}
{{- end }}
