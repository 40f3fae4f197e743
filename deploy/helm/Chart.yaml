apiVersion: v2
name: agent-center
description: One self-hosted feed for everything your AI agents did and everything that waits on a person
type: application
version: 1.0.0
appVersion: 1.0.0
kubeVersion: '>=1.27.0-0'
keywords: [agents, notifications, mcp]
