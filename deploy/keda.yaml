# A pool's workers, as many as its queue can use. README.md says what to fill in.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: steadyhand-worker
spec:
  selector:
    matchLabels: { app: steadyhand-worker }
  template:
    metadata:
      labels: { app: steadyhand-worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # On SIGTERM a worker finishes the row in hand.
      terminationGracePeriodSeconds: 900
      containers:
        - name: worker
          image: registry.example.com/steadyhand:0.1.0
          args: [worker, --server, "https://steadyhand.example.com"]
          env:
            - name: STEADYHAND_WORKER_TOKEN
              valueFrom:
                secretKeyRef: { name: steadyhand, key: worker-token }
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            runAsNonRoot: true
          volumeMounts:
            - { name: shared-memory, mountPath: /dev/shm }
      volumes:
        - name: shared-memory
          emptyDir: { medium: Memory }
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: steadyhand
spec:
  secretTargetRef:
    - { parameter: token, name: steadyhand, key: api-token }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: steadyhand-worker
spec:
  scaleTargetRef: { name: steadyhand-worker }
  minReplicaCount: 1
  maxReplicaCount: 50
  triggers:
    - type: metrics-api
      authenticationRef: { name: steadyhand }
      metadata:
        url: https://steadyhand.example.com/api/v1/pools/POOL_ID
        authMode: bearer
        # What runs as well as what waits, so that busy workers are kept.
        valueLocation: data.demand
        targetValue: "1"
