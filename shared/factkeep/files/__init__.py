"""Files behind one interface: an S3 bucket on AWS, a folder on a laptop."""
