"""`factkeep serve`: what AWS provides, on one machine."""
