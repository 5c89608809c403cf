"""One thin Lambda handler per operation; template.yaml routes to them."""
