"""The sidecar API's view of a store: add, read and health."""
