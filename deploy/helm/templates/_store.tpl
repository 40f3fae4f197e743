{{/*
Renders a bundled store's Service and its StatefulSet of one pod. The output ends inside the container's
definition, which the caller completes.
Takes (list $ PORT NAME). Its pod has no version label, so an upgrade of the chart does not restart it.
*/}}
{{- define "agent-center.store" -}}
{{- $ := first . -}}
{{- $name := last . -}}
{{- $this := list $ $name -}}
{{- $bundled := index $.Values $name "bundled" -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "agent-center.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "agent-center.selector" $this | nindent 4 }}
  ports:
    - { name: {{ $name }}, port: {{ index . 1 }}, targetPort: {{ $name }} }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "agent-center.metadata" $this | nindent 2 }}
spec:
  serviceName: {{ include "agent-center.name" $this }}
  replicas: 1
  selector:
    matchLabels:
      {{- include "agent-center.selector" $this | nindent 6 }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $bundled.storageClass }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources:
          requests: { storage: {{ $bundled.storage | quote }} }
  template:
    metadata:
      labels:
        {{- include "agent-center.selector" $this | nindent 8 }}
      {{- if eq $name "redis" }}
      annotations:
        checksum/secrets: {{ (include "agent-center.secrets" $ | fromJson).REDIS_PASSWORD | toJson | sha256sum | quote }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      {{- with $.Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- /* 999 is the server's own user in both official images, but they run as any other too. */}}
      {{- $defaults := dict "runAsNonRoot" true "runAsUser" 999 "runAsGroup" 999 "fsGroup" 999
        "fsGroupChangePolicy" "OnRootMismatch" "seccompProfile" (dict "type" "RuntimeDefault") }}
      {{- $security := mergeOverwrite $defaults ($bundled.securityContext | default dict) }}
      {{- include "agent-center.podSecurity" (list $ $security) | nindent 6 }}
      containers:
        - name: {{ $name }}
          image: {{ $bundled.image | quote }}
          ports:
            - { name: {{ $name }}, containerPort: {{ index . 1 }} }
          securityContext:
            {{- include "agent-center.containerSecurity" . | nindent 12 }}
          resources:
            {{- toYaml $bundled.resources | nindent 12 }}
{{- end }}
