"""Projects, which are the tenants, and their storage quota."""
