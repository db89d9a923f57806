{{- range $role := list "api" "worker" }}
{{- $own := index $.Values $role }}
{{- $name := printf "%s-%s" (include "postrider.name" $) $role }}
{{- $labels := printf "%s\napp.kubernetes.io/component: %s" (include "postrider.labels" $) $role }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ $own.replicas }}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      terminationGracePeriodSeconds: {{ $own.terminationGracePeriodSeconds }}
      automountServiceAccountToken: false
      # Kubernetes would otherwise set POSTRIDER_PORT or TEMPORAL_… from the names of services.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $labels | nindent 14 }}
      containers:
        - name: {{ $role }}
          image: "{{ required "image.repository is required" $.Values.image.repository }}:{{ required "image.tag is required" $.Values.image.tag }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [node, dist/cli.js, serve, --only, {{ $role }}]
          envFrom:
            - secretRef: { name: {{ required "existingSecret is required" $.Values.existingSecret | quote }} }
          env:
            - { name: TEMPORAL_ADDRESS, value: {{ required "temporal.address is required" $.Values.temporal.address | quote }} }
            - { name: TEMPORAL_NAMESPACE, value: {{ $.Values.temporal.namespace | quote }} }
            {{- range $variable, $value := $.Values.env }}
            - { name: {{ $variable | quote }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }} }
            {{- end }}
          ports:
            - { name: http, containerPort: 8080 }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if eq $role "api" }}
          lifecycle:
            # Calls keep coming until the service has dropped this pod.
            preStop:
              exec: { command: [sleep, "5"] }
          {{- end }}
          resources: {{ toJson $own.resources }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  {{- if eq $role "worker" }}
  # Only so that its metrics can be found.
  clusterIP: None
  {{- end }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: http, port: {{ $.Values.service.port }}, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $labels | nindent 6 }}
{{- end }}
